// One Plotly figure, with marks drawn over it. Marks cost no Plotly redraw.
import { paintCells, withoutCells } from "./cells.js";
import { element, morph } from "./dom.js";
import { lettering, withoutLettering } from "./lettering.js";
import { shaped } from "./shapes.js";
import { traced, withoutLive } from "./traces.js";

const SVG = "http://www.w3.org/2000/svg";
const CLEAR = "rgba(0,0,0,0)";
const AXIS_HEIGHT = 44;

export class Plot {
  constructor(name, onResize) {
    this.node = element("div", { class: "plot" });
    // Plotly measures its element at each drawing, which lays the page out, unless it once had no size.
    this.graph = element("div", { "aria-hidden": "true", style: "width:0;height:0" });
    const layer = (name) => element("svg", { class: name, "aria-hidden": "true" }, SVG);
    [this.shapes, this.traces, this.overlay] = ["shapes", "traces", "marks"].map(layer);
    this.cells = element("canvas", { class: "cells", "aria-hidden": "true", hidden: "" });
    this.letters = element("div", { class: "letters", "aria-hidden": "true" });
    this.node.append(this.shapes, this.cells, this.graph, this.traces, this.letters, this.overlay, this.saveButtons(name));
    // Asking for the width at each drawing would force the page to be laid out each time.
    new ResizeObserver(([{ contentRect }]) => {
      const before = this.room;
      this.room = Math.round(contentRect.width) || before;
      if (this.room !== before) onResize();
    }).observe(this.node);
  }

  saveButtons(filename) {
    const bar = element("div", { class: "save" });
    for (const format of ["svg", "png"]) {
      const button = element("button", { "aria-label": `Save ${filename} as ${format}` });
      button.textContent = format.toUpperCase();
      const scale = format === "png" ? 3 : 1;
      button.onclick = () => {
        const figure = standalone(this.figure);
        Plotly.downloadImage(figure, { format, filename, scale, width: this.width, height: figure.layout.height });
      };
      bar.append(button);
    }
    return bar;
  }

  // `swaps` maps each light colour to the one to use.
  draw(spec, marks, swaps) {
    this.spec = spec;
    this.width = spec.layout.width ?? (this.room ||= this.node.clientWidth);
    if (!this.width) return;
    this.figure = this.coloured(spec, swaps);
    const { shapes = [], ...layout } = this.figure.layout;
    const [rest, maps] = withoutCells({ data: this.figure.data, layout: { ...layout, paper_bgcolor: CLEAR } });
    const [unlettered, lettered] = withoutLettering(rest);
    const [bare, live] = withoutLive(unlettered);
    const text = JSON.stringify(bare);
    if (text !== this.text) {
      this.text = text;
      Object.assign(this.node.style, { width: spec.layout.width ? `${this.width}px` : "", height: `${spec.layout.height}px` });
      render(this.graph, text);
    }
    fill(this.shapes, shapes.map((shape) => shaped(shape, this.scales())));
    this.showCells(maps);
    fill(this.traces, live.map((trace) => traced(trace, this.scales())));
    morph(this.letters, lettered.length ? lettering(lettered, spec.layout.font.family, this.scales()) : "");
    this.overlay.replaceChildren(...marks.flatMap((mark) => this.marked(mark)));
  }

  showCells(maps) {
    const painted = JSON.stringify([maps, this.text]);
    if (painted === this.painted) return;
    this.painted = painted;
    this.cells.hidden = !maps.length;
    if (maps.length) paintCells(this.cells, maps, this.scales(), this.width, Math.ceil(this.spec.layout.height));
  }

  coloured({ data, layout }, swaps) {
    const text = JSON.stringify({ data, layout: { ...layout, width: this.width } });
    return JSON.parse(text.replace(/#[0-9a-f]{6}/g, (colour) => swaps[colour] ?? colour));
  }

  // Figures that take marks or clicks state their ranges and margins, which fix the scales.
  scales() {
    const { margin, height, xaxis, yaxis } = this.spec.layout;
    return [
      linear(xaxis.range, [margin.l, this.width - margin.r]),
      linear(yaxis.range, [height - margin.b, margin.t]),
    ];
  }

  locate(event) {
    const frame = this.node.getBoundingClientRect();
    const zoom = frame.width / this.node.offsetWidth;
    const [x, y] = this.scales();
    return [x.value((event.clientX - frame.left) / zoom), y.value((event.clientY - frame.top) / zoom)];
  }

  marked(mark) {
    const [x, y] = this.scales();
    const style = mark.tone ? `--tone:${mark.tone}` : "";
    const shape = (name, rest) => element(name, { class: mark.kind, style, ...rest }, SVG);
    if (mark.x) {
      const near = x.clamped(mark.x[0]) + (mark.gap ?? 0) * Math.sign(mark.x[1] - mark.x[0]);
      const [left, right] = [near, x.clamped(mark.x[1])].sort((a, b) => a - b);
      const [top, bottom] = (mark.y ?? y.range).map(y.clamped).sort((a, b) => a - b);
      const [width, height] = [Math.max(right - left, 3), bottom - top];
      return [shape("rect", { x: left, y: top, width, height, rx: 3 })];
    }
    const points = mark.points.map(([u, v]) => [x.pixel(u), y.pixel(v)]);
    if (mark.kind !== "route") return points.map(([cx, cy]) => shape("circle", { cx, cy, r: mark.radius }));
    const d = points.slice(1).map((end, k) => stroke(points[k], end, mark)).join("");
    return [shape("path", { d, "stroke-width": mark.width })];
  }
}

// A saved picture has neither the page's font, nor the time axis that it shared with another.
function standalone(figure) {
  const { data, layout } = structuredClone(figure);
  layout.font.family = "Arial, Helvetica, sans-serif";
  if (layout.xaxis.visible === false && layout.xaxis.tickvals) {
    layout.xaxis.visible = true;
    layout.margin.b += AXIS_HEIGHT;
    layout.height += AXIS_HEIGHT;
  }
  return { data, layout };
}

function fill(layer, parts) {
  const html = parts.join("");
  if (html !== layer.shownHtml) layer.innerHTML = layer.shownHtml = html;
}

function render(node, text) {
  const { data, layout } = JSON.parse(text);
  // Without a revision, Plotly takes every array for new, and redraws all when only a range moved.
  layout.datarevision = JSON.stringify([data, layout], (key, value) => (key === "range" ? null : value));
  // Given only once: a new config makes Plotly forget that.
  Plotly.react(node, data, layout, node.data ? undefined : { staticPlot: true, showSendToCloud: false });
}

function linear(range, pixels) {
  const slope = (pixels[1] - pixels[0]) / (range[1] - range[0]);
  const pixel = (value) => pixels[0] + (value - range[0]) * slope;
  return {
    range,
    pixel,
    clamped: (value) => Math.min(Math.max(pixel(value), Math.min(...pixels)), Math.max(...pixels)),
    value: (at) => range[0] + (at - pixels[0]) / slope,
  };
}

function stroke([x0, y0], [x1, y1], { gap, arrow }) {
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const from = ([x, y], length, turn = 0) => [x + length * Math.cos(angle + turn), y + length * Math.sin(angle + turn)];
  const tip = from([x1, y1], -gap);
  const head = arrow ? `M${from(tip, -11, 0.45)}L${tip}L${from(tip, -11, -0.45)}` : "";
  return `M${from([x0, y0], gap)}L${tip}${head}`;
}
