// Lines and circles that change with every edit or frame (`live` in theme.py). The player draws them
// over the figure, where Plotly would, so that its axes stay. Saved pictures have Plotly's own.
import { scale } from "./cells.js";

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
  const markers = trace.mode.includes("markers") ? circles(places, trace.marker) : "";
  return `<g class="trace" opacity="${trace.opacity ?? 1}">${lines}${markers}</g>`;
}

// Cut off at the axes by an <svg> of their size.
function line(places, { color, width, dash }, axes) {
  const [[left, right], [top, bottom]] = axes.map((axis) => axis.range.map(axis.pixel).sort((a, b) => a - b));
  const [across, down] = [right - left, bottom - top];
  const d = places.map((place, k) => (place ? `${places[k - 1] ? "L" : "M"}${place}` : "")).join("");
  const dots = dash === "dot" ? Math.max(width, 3) : "none";
  return (
    `<svg x="${left}" y="${top}" width="${across}" height="${down}" viewBox="${left} ${top} ${across} ${down}">` +
    `<path d="${d}" fill="none" stroke="${color}" stroke-width="${width}" stroke-miterlimit="2" stroke-dasharray="${dots}"/></svg>`
  );
}

function circles(places, { size, color, colorscale, cmin, cmax, line }) {
  const colourOf = colorscale ? scale({ colorscale, zmin: cmin, zmax: cmax }) : (colour) => colour;
  const circle = ([cx, cy], k) =>
    `<circle class="point" cx="${cx}" cy="${cy}" r="${size / 2}" fill="${colourOf(each(color, k))}" ` +
    `stroke="${each(line.color, k)}" stroke-width="${line.width}"/>`;
  return places.map((place, k) => (place ? circle(place, k) : "")).join("");
}
