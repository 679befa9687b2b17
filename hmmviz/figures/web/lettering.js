// Centred text is half of Plotly's time for a figure, and is often all that an edit changes. So the
// player writes it over the figure, where Plotly would. Saved pictures have Plotly's own.

const LINE = 1.3;
const each = (value, k) => (Array.isArray(value) ? value[k] : value);

// The figure without its centred text, and the traces that had some.
export function withoutLettering({ data, layout }) {
  const isFixed = [layout.xaxis, layout.yaxis].every((axis) => axis.range && axis.type === "linear");
  const lettered = data.filter((trace) => isFixed && trace.mode?.endsWith("text") && !trace.textposition);
  const bare = (trace) => (trace.mode === "text" ? [] : { ...trace, mode: "markers", text: null, textfont: null });
  return [{ data: data.flatMap((trace) => (lettered.includes(trace) ? bare(trace) : trace)), layout }, lettered];
}

// Texts are in Plotly's markup, of which these use only entities and <br>.
export function lettering(traces, family, [x, y]) {
  const texts = traces.flatMap((trace) =>
    trace.text.flatMap((text, k) => {
      const [size, colour] = [each(trace.textfont.size, k), each(trace.textfont.color, k)];
      const lines = text.trim() ? text.split("<br>") : [];
      const top = y.pixel(trace.y[k]) + size * (0.25 - ((lines.length - 1) * LINE) / 2);
      return lines.map(
        (line, row) =>
          `<text x="${x.pixel(trace.x[k])}" y="${top + row * LINE * size}" font-size="${size}" fill="${colour}">` +
          `${line.replaceAll("<", "&lt;")}</text>`,
      );
    }),
  );
  return `<svg font-family='${family}'>${texts.join("")}</svg>`;
}
