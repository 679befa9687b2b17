// One Plotly figure, with marks drawn over it. Marks cost no Plotly redraw.
import { element } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

export class Plot {
  constructor(name) {
    this.node = element("div", { class: "plot" });
    this.graph = element("div", { "aria-hidden": "true" });
    this.overlay = element("svg", { class: "marks", "aria-hidden": "true" }, SVG);
    this.node.append(this.graph, this.overlay, this.saveButtons(name));
    // Asking for the width at each drawing would force the page to be laid out each time.
    new ResizeObserver(([{ contentRect }]) => {
      this.room = Math.round(contentRect.width);
      if (this.spec) this.draw(this.spec, this.marks, this.swaps);
    }).observe(this.node);
  }

  saveButtons(filename) {
    const bar = element("div", { class: "save" });
    for (const format of ["svg", "png"]) {
      const button = element("button", { "aria-label": `Save ${filename} as ${format}` });
      button.textContent = format.toUpperCase();
      const scale = format === "png" ? 3 : 1;
      const size = () => ({ width: this.width, height: this.spec.layout.height });
      button.onclick = () => Plotly.downloadImage(this.graph, { format, filename, scale, ...size() });
      bar.append(button);
    }
    return bar;
  }

  // `swaps` maps each light colour to the one to use.
  draw(spec, marks, swaps) {
    Object.assign(this, { spec, marks, swaps });
    const width = spec.layout.width ?? (this.room ||= this.node.clientWidth);
    if (!width || !this.node.isConnected) return;
    const text = JSON.stringify(spec).replace(/#[0-9a-f]{6}/g, (colour) => swaps[colour] ?? colour);
    if (text !== this.text || width !== this.width) {
      Object.assign(this, { text, width });
      const { data, layout } = JSON.parse(text);
      this.node.style.width = spec.layout.width ? `${width}px` : "";
      // Given only once: Plotly lays the page out whenever it reads a config.
      const config = this.graph.data ? undefined : { staticPlot: true, showSendToCloud: false };
      Plotly.react(this.graph, data, { ...layout, width }, config);
    }
    this.overlay.replaceChildren(...marks.flatMap((mark) => this.shapes(mark)));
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

  shapes(mark) {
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
