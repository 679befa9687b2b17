// Plotly redraws a whole figure, axes and all, when a heatmap's values change. So the player paints
// the cells under the figure, where Plotly would. Saved pictures have Plotly's own.

// The figure without its heatmaps, and those. They give their cells' edges and their colours' range.
export function withoutCells({ data, layout }) {
  const maps = data.filter((trace) => trace.type === "heatmap");
  return [{ data: data.filter((trace) => !maps.includes(trace)), layout }, maps];
}

// One path for each colour, which is at most a few hundred, however many cells there are.
// Neighbours of one colour with no gap between them are one rectangle.
export function cells(map, [x, y]) {
  const [columns, rows] = [spans(map.x, x, map.xgap), spans(map.y, y, map.ygap)];
  const [paths, colourOf] = [new Map(), scale(map)];
  rows.forEach(([top, bottom], row) => {
    const colours = map.z[row].map((value) => (value === null ? null : colourOf(value)));
    for (let first = 0, last = 0; first < columns.length; first = ++last) {
      const colour = colours[first];
      while (colours[last + 1] === colour && columns[last + 1][0] === columns[last][1]) last++;
      const [left, right] = [columns[first][0], columns[last][1]];
      if (colour) paths.set(colour, `${paths.get(colour) ?? ""}M${left},${top}H${right}V${bottom}H${left}Z`);
    }
  });
  const drawn = [...paths].map(([colour, d]) => `<path fill="${colour}" d="${d}"/>`);
  return `<g opacity="${map.opacity ?? 1}">${drawn.join("")}</g>`;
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
