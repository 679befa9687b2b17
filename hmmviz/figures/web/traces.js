// Lines and markers that change with every edit or frame (`live` in theme.py). The player draws them
// over the figure, where Plotly would, so that its axes stay. Saved pictures have Plotly's own.
import { scale } from "./cells.js";

const DASHES = { solid: 0, dot: 1, dash: 3 };

export const isLive = (trace) => trace.meta === "live";
export const each = (value, k) => (Array.isArray(value) ? value[k] : value);

// The figure without its live traces, and those. One with a name keeps its place in the legend.
export function withoutLive({ data, layout }) {
  const key = (trace) => (trace.name ? { ...trace, x: [null], y: [null] } : []);
  return [{ data: data.flatMap((trace) => (isLive(trace) ? key(trace) : trace)), layout }, data.filter(isLive)];
}

export function traced(trace, [x, y]) {
  const places = trace.y.map((height, k) => (height === null ? null : [x.pixel(trace.x[k]), y.pixel(height)]));
  const lines = trace.mode.includes("lines") ? line(places, trace.line, [x, y]) : "";
  const points = trace.mode.includes("markers") ? markers(places, { size: 6, color: trace.line?.color, ...trace.marker }) : "";
  return `<g class="trace" opacity="${trace.opacity ?? 1}">${lines}${points}</g>`;
}

// Cut off at the axes by an <svg> of their size.
function line(places, { color, width, dash, shape }, axes) {
  const [[left, right], [top, bottom]] = axes.map((axis) => axis.range.map(axis.pixel).sort((a, b) => a - b));
  const [across, down] = [right - left, bottom - top];
  const onTo = ([x, y]) => (shape === "hv" ? `H${x}V${y}` : `L${x},${y}`);
  const d = places.map((place, k) => (!place ? "" : places[k - 1] ? onTo(place) : `M${place}`)).join("");
  const stretch = DASHES[dash] * Math.max(width, 3);
  return (
    `<svg x="${left}" y="${top}" width="${across}" height="${down}" viewBox="${left} ${top} ${across} ${down}">` +
    `<path d="${d}" fill="none" stroke="${color}" stroke-width="${width}" stroke-miterlimit="2" stroke-dasharray="${stretch}"/></svg>`
  );
}

function markers(places, marker) {
  return (marker.symbol === "triangle-down" ? triangles : circles)(places, marker);
}

function triangles(places, { size, color }) {
  const half = size / Math.sqrt(3);
  const triangle = ([x, y]) => `M${x - half},${y - size / 4}h${2 * half}L${x},${y + size / 2}Z`;
  return `<path d="${places.map(triangle).join("")}" fill="${color}"/>`;
}

function circles(places, { size, color, colorscale, cmin, cmax, line = { color: "none", width: 0 } }) {
  const colourOf = colorscale ? scale({ colorscale, zmin: cmin, zmax: cmax }) : (colour) => colour;
  const circle = ([cx, cy], k) =>
    `<circle class="point" cx="${cx}" cy="${cy}" r="${size / 2}" fill="${colourOf(each(color, k))}" ` +
    `stroke="${each(line.color, k)}" stroke-width="${line.width}"/>`;
  return places.map((place, k) => (place ? circle(place, k) : "")).join("");
}
