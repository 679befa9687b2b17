// Turn the pointer and the arrow keys on a figure into actions.
//   data-grid    {x: [first, last], rows}: a click picks [step, ...rows[y]]
//   data-free    a click or a drag picks [x, y]
//   data-window  {window, steps, most}: dragging pans a window, and its edges and the wheel zoom
import { actionOf } from "./controls.js";
import { on, track } from "./dom.js";

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function bindPointing(root, plotOf, send, hover) {
  const cellAt = (slot, event) => {
    const grid = JSON.parse(slot.dataset.grid);
    const [step, row] = plotOf(slot).locate(event).map(Math.round);
    return step >= grid.x[0] && step <= grid.x[1] && grid.rows[row] ? [step, row] : null;
  };
  const pick = (slot, [step, row]) => {
    slot.cursor = [step, row];
    send({ ...actionOf(slot), at: [step, ...JSON.parse(slot.dataset.grid).rows[row]] });
  };
  on(root, "click", "[data-grid]", (slot, event) => {
    const cell = !event.target.closest("button") && cellAt(slot, event);
    if (cell) pick(slot, cell);
  });
  on(root, "keydown", "[data-grid]", (slot, event) => {
    if (!(event.key in ARROWS) || "film" in slot.dataset) return;
    event.preventDefault();
    const { x, rows } = JSON.parse(slot.dataset.grid);
    const [dx, dy] = slot.cursor ? ARROWS[event.key] : [0, 0];
    const [step, row] = slot.cursor ?? [x[0], 0];
    pick(slot, [clamp(step + dx, ...x), clamp(row + dy, 0, rows.length - 1)]);
  });
  on(root, "pointermove", "[data-hover]", (slot, event) => hover(plotOf(slot).locate(event)[0]));

  on(root, "pointerdown", "[data-free]", (slot, event) => {
    if (event.target.closest("button")) return;
    const point = (at) => send({ ...actionOf(slot), at: plotOf(slot).locate(at), replaces: "point" });
    point(event);
    track(point);
  });

  const resize = (slot, begin, size) => {
    const { steps, most } = JSON.parse(slot.dataset.window);
    size = clamp(Math.round(size), 1, Math.min(steps, most));
    begin = clamp(Math.round(begin), 0, steps - size);
    send({ ...actionOf(slot), value: [begin, begin + size], replaces: "window" });
  };
  on(root, "pointerdown", "[data-window]", (slot, event) => {
    if (event.target.closest("button")) return;
    const { window: [begin, stop], steps } = JSON.parse(slot.dataset.window);
    const at = (pointer) => plotOf(slot).locate(pointer)[0] + 0.5;
    const [grabbed, size, reach] = [at(event), stop - begin, steps / 90];
    const onEdge = (edge) => size > 3 * reach && Math.abs(grabbed - edge) < reach;
    // On an edge, or with nowhere to pan to, a drag stretches the window from a fixed anchor.
    const anchor = onEdge(begin) ? stop : onEdge(stop) ? begin : size === steps ? grabbed : null;
    const held = grabbed >= begin && grabbed <= stop ? grabbed - begin : size / 2;
    const pan = (pointer) => resize(slot, at(pointer) - held, size);
    if (anchor === null) pan(event);
    track(anchor === null ? pan : (to) => resize(slot, Math.min(anchor, at(to)), Math.abs(at(to) - anchor)));
  });
  on(root, "wheel", "[data-window]", (slot, event) => {
    event.preventDefault();
    const [begin, stop] = JSON.parse(slot.dataset.window).window;
    const size = event.deltaY > 0 ? Math.ceil((stop - begin) * 1.5) : Math.floor((stop - begin) / 1.5);
    const pivot = clamp(plotOf(slot).locate(event)[0], begin, stop);
    resize(slot, pivot - ((pivot - begin) * size) / (stop - begin), size);
  });
}
