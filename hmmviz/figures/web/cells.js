// Plotly redraws a whole figure, axes and all, when a heatmap's values change. So the player paints
// the cells under the figure, where Plotly would. Saved pictures have Plotly's own.

// The figure without its heatmaps, and those. They give their cells' edges and their colours' range.
export function withoutCells({ data, layout }) {
  const maps = data.filter((trace) => trace.type === "heatmap");
  return [{ data: data.filter((trace) => !maps.includes(trace)), layout }, maps];
}

// On a canvas, as SVG would have hundreds of elements to lay out. Every edge is at a whole pixel.
export function paintCells(canvas, maps, [x, y], width, height) {
  Object.assign(canvas, { width, height }); // which clears it
  const brush = canvas.getContext("2d");
  for (const map of maps) {
    const [columns, rows, colourOf] = [spans(map.x, x, map.xgap), spans(map.y, y, map.ygap), scale(map)];
    brush.globalAlpha = map.opacity ?? 1;
    rows.forEach(([top, bottom], row) =>
      columns.forEach(([left, right], column) => {
        if (map.z[row][column] === null) return;
        brush.fillStyle = colourOf(map.z[row][column]);
        brush.fillRect(left, top, right - left, bottom - top);
      }),
    );
  }
}

function spans(edges, axis, gap = 0) {
  const pixels = edges.map((edge) => Math.round(axis.pixel(edge)));
  return pixels.slice(1).map((end, k) => {
    const before = Math.floor(gap / 2);
    return [Math.min(pixels[k], end) + before, Math.max(pixels[k], end) + before - gap];
  });
}

export function scale({ colorscale, zmin, zmax }) {
  const stops = colorscale.map(([at, hex]) => [at, [1, 3, 5].map((k) => parseInt(hex.slice(k, k + 2), 16))]);
  return (value) => {
    const share = Math.min(Math.max((value - zmin) / (zmax - zmin), 0), 1);
    const next = stops.findIndex(([at], k) => k > 0 && at >= share);
    const [[from, low], [to, high]] = [stops[next - 1], stops[next]];
    const level = (k) => Math.round(low[k] + ((high[k] - low[k]) * (share - from)) / (to - from));
    return `rgb(${level(0)},${level(1)},${level(2)})`;
  };
}
