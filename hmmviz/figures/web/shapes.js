// Plotly takes as long over a changed shape as over a whole figure. So the player draws shapes (`shape`
// in theme.py) under the figure, where Plotly would. Saved pictures have Plotly's own.

export function shaped({ path, line, fillcolor = "none", opacity = 1 }, [x, y]) {
  // Not by a transform: SVG's floats cannot tell one step from the next far into a long sequence.
  const d = path.replace(/([MLHV])([^A-Z]+)/g, (_, verb, place) => {
    const axes = verb === "V" ? [y] : [x, y];
    return verb + place.split(",").map((value, k) => axes[k].pixel(Number(value)).toFixed(2));
  });
  return `<path d="${d}" fill="${fillcolor}" stroke="${line.color}" stroke-width="${line.width}" opacity="${opacity}"/>`;
}
