// Shows a scene (see scenes/scene.py): its base layer, then the current frame, then any preview.
import { bindControls } from "./controls.js";
import { element, morph, on } from "./dom.js";
import { Playback } from "./playback.js";
import { Plot } from "./plot.js";
import { bindPointing } from "./pointing.js";

const REMEMBER_AFTER = 700; // milliseconds at rest before the server is told the frame
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export class Player {
  // `send` takes an action for the server. A report has no server, and passes nothing.
  constructor(root, send = () => {}) {
    Object.assign(this, { root, send, plots: new Map(), preview: null });
    this.body = element("div", { class: "scene" });
    this.lights = element("style");
    root.append(this.body, this.lights);
    this.playback = new Playback(() => this.moved());
    const act = (action) => this.act(action);
    bindControls(root, act);
    bindPointing(root, (slot) => this.plots.get(slot.dataset.slot), act, (x) => this.hover(x));
    for (const type of ["pointerover", "focusin"]) {
      on(root, type, "[data-preview]", (row) => this.look(row.dataset.preview));
    }
    for (const type of ["pointerout", "focusout"]) {
      on(root, type, "[data-preview], [data-hover]", (left, event) => {
        if (!left.contains(event.relatedTarget)) this.look(null);
      });
    }
  }

  show(scene, swaps) {
    const { frames, key, at, seconds } = scene.film;
    const earlier = this.scene?.film;
    // The server's position counts only when it is news: the user may have moved on since.
    const position = frames[at]?.value;
    const news = key !== earlier?.key || !(same(position, this.told) || same(position, earlier.frames[earlier.at]?.value));
    const current = frames.findIndex((frame) => same(frame.value, this.frame?.value));
    this.playback.load(frames, seconds, news || current < 0 ? at : current);
    if (news) this.told = position;
    Object.assign(this, { scene, swaps, preview: null });
    morph(this.body, scene.html);
    this.paint();
  }

  get frame() {
    return this.playback.frames[this.playback.index];
  }

  paint() {
    const layers = [this.scene.base, this.frame, this.scene.previews[this.preview]].filter(Boolean);
    const top = (part, name) => layers.findLast((layer) => name in layer[part])?.[part][name];
    // Text first and figures after, so that the page is laid out once.
    const figures = [];
    for (const slot of this.body.querySelectorAll("[data-slot]")) {
      const name = slot.dataset.slot;
      const content = top("slots", name);
      if (name === "playback") hold(slot, this.playback.node);
      else if (typeof content !== "object") morph(slot, content ?? "");
      else {
        if (!this.plots.has(name)) this.plots.set(name, new Plot(name, () => this.paint()));
        hold(slot, this.plots.get(name).node);
        // A frame may leave out what it shares with the base, such as the layout.
        figures.push([name, { ...this.scene.base.slots[name], ...content }]);
      }
    }
    const lit = layers.findLast((layer) => layer.cells)?.cells ?? {};
    const rules = Object.entries(lit).map(([cell, tone]) => `[data-cell="${cell}"]{--lit:${tone}}`).join("");
    if (this.lights.textContent !== rules) this.lights.textContent = rules;
    for (const [name, spec] of figures) this.plots.get(name).draw(spec, top("marks", name) ?? [], this.swaps);
    this.root.dispatchEvent(new Event("hmmviz-painted", { bubbles: true }));
  }

  look(preview) {
    if (preview === this.preview) return;
    this.preview = preview;
    this.paint();
  }

  // Previews of steps are keyed by the step. A long window has one every so often.
  hover(x) {
    const steps = Object.keys(this.scene.previews);
    if (steps.length) this.look(steps.reduce((a, b) => (Math.abs(b - x) < Math.abs(a - x) ? b : a)));
  }

  moved() {
    this.paint();
    clearTimeout(this.resting);
    if (!this.playback.playing) this.resting = setTimeout(() => this.remember(), REMEMBER_AFTER);
  }

  remember() {
    clearTimeout(this.resting);
    if (!this.frame || same(this.frame.value, this.told) || !this.root.isConnected) return;
    this.told = this.frame.value;
    this.send({ do: "view", key: this.scene.film.key, value: this.told });
  }

  act(action) {
    const target = action.do === "pick" && [action.table, ...action.at];
    const index = this.playback.frames.findIndex((frame) => frame.picks.some((pick) => same(pick, target)));
    if (index >= 0) return this.playback.seek(index);
    this.remember();
    this.send(action);
  }

  // Returns whether the key was used.
  press(key) {
    const move = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[key];
    if (!this.frame || !(move || key === " ")) return false;
    move ? this.playback.step(move) : this.playback.toggle();
    return true;
  }
}

function hold(slot, node) {
  if (slot.firstChild !== node) slot.replaceChildren(node);
  slot.shownHtml = null;
}

// Whether a key press belongs to the control that has the focus.
export function isTaken(event) {
  const { target, key } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return true;
  if (target.closest("textarea, select, [role=dialog], input:not([type=range])")) return true;
  if (target.matches("input")) return key.startsWith("Arrow") || key === "Home" || key === "End";
  // After a mouse click a button keeps the focus, but space should still play.
  return key === " " && target.matches("button, summary") && target !== clicked;
}

let clicked;
addEventListener("pointerdown", (event) => (clicked = event.target.closest?.("button")), true);
