// Centred text is half of Plotly's time for a figure, and is often all that an edit changes. So the
// player writes it over the figure, where Plotly would. Saved pictures have Plotly's own.
import { each, isLive } from "./traces.js";

const LINE = 1.3;
const ANCHORS = { "-1": "end", 0: "middle", 1: "start" };

// The figure without its centred text or that of its live traces, and the traces that had some.
export function withoutLettering({ data, layout }) {
  const isFixed = [layout.xaxis, layout.yaxis].every((axis) => axis.range && axis.type === "linear");
  const lettered = data.filter((trace) => isFixed && trace.mode?.endsWith("text") && (!trace.textposition || isLive(trace)));
  const bare = (trace) => (trace.mode === "text" ? [] : { ...trace, mode: trace.mode.replace("+text", ""), text: null, textfont: null });
  return [{ data: data.flatMap((trace) => (lettered.includes(trace) ? bare(trace) : trace)), layout }, lettered];
}

export function lettering(traces, family, [x, y]) {
  const texts = traces.flatMap((trace) =>
    trace.text.flatMap((text, k) => {
      const [size, colour] = [each(trace.textfont.size, k), each(trace.textfont.color, k)];
      const lines = text.trim() ? text.split("<br>") : [];
      const [side, right, down] = offset(trace, k, size);
      const top = y.pixel(trace.y[k]) + down + size * (0.25 - ((lines.length - 1) * LINE) / 2);
      return lines.map(
        (line, row) =>
          `<text x="${x.pixel(trace.x[k]) + right}" y="${top + row * LINE * size}" text-anchor="${ANCHORS[side]}" ` +
          `font-size="${size}" fill="${colour}">${markup(line)}</text>`,
      );
    }),
  );
  return `<svg font-family='${family}'>${texts.join("")}</svg>`;
}

// A text with a position is one line, above its marker.
function offset({ textposition, marker }, k, size) {
  if (!textposition) return [0, 0, 0];
  const side = ["top left", "top center", "top right"].indexOf(each(textposition, k)) - 1;
  const clear = marker.size / 1.6 + 1;
  return [side, side * clear, -clear - size / 2];
}

// Of Plotly's markup, these texts use only entities, <br> and a <sup> at the end.
function markup(line) {
  return line.replaceAll("<", "&lt;").replace(/&lt;sup>(.*)&lt;\/sup>/, '<tspan font-size="70%" dy="-0.6em">$1</tspan>');
}
