// The model panel's cells and text. Python decides what every edit means.
import { bindControls } from "../figures/controls.js";
import { morph, on, track } from "../figures/dom.js";

const PIXELS_A_STEP = 2;
const TYPING_PAUSE = 400;
const gesture = () => Math.random().toString(36).slice(2);

export class Editor {
  constructor(root, channel) {
    Object.assign(this, { root, channel });
    bindControls(root, (action) => channel.send({ place: "panel", ...action }));
    on(root, "focusin", "[data-cell]", (cell) => cell.select());
    on(root, "focusin", ".name", (name) => name.select());
    on(root, "keydown", ".name", (name, event) => {
      if (event.altKey && event.key === "Delete") name.nextElementSibling.click();
    });
    on(root, "input", "[data-cell]", (cell) => (cell.typed = true));
    on(root, "focusout", "[data-cell]", (cell) => this.commit(cell));
    on(root, "keydown", "[data-cell]", (cell, event) => this.key(cell, event));
    on(root, "pointerdown", "[data-cell]", (cell, event) => this.drag(cell, event));
    on(root, "paste", "[data-cell]", (cell, event) => this.paste(cell, event));

    on(root, "focusin", "[data-observations]", (area) => (area.gesture = gesture()));
    on(root, "input", "[data-observations]", (area, event) => {
      area.typed = true;
      clearTimeout(this.pause);
      if (!event.isComposing) this.pause = setTimeout(() => this.observe(area), TYPING_PAUSE);
    });
    for (const type of ["focusout", "compositionend"]) on(root, type, "[data-observations]", (area) => this.observe(area));
  }

  show(html) {
    // What was sent stays on screen until Python has answered all of it.
    if (this.channel.idle) {
      for (const field of this.root.querySelectorAll("[data-cell], [data-observations]")) {
        field.beingEdited = field.typed || field === this.dragged;
      }
    }
    morph(this.root, html);
  }

  send(cell, action) {
    cell.beingEdited = true;
    cell.typed = false;
    this.channel.send({ at: cell.dataset.cell, place: cell.dataset.cell.split(":")[0], ...action });
  }

  commit(cell) {
    if (cell.typed) this.send(cell, { do: "cell", text: cell.value });
  }

  observe(area) {
    clearTimeout(this.pause);
    if (!area.typed) return;
    area.typed = false;
    this.channel.send({ do: "observe", place: "panel", text: area.value, gesture: area.gesture, replaces: "text" });
  }

  // Move a value by whole steps: hundredths for a probability, else about a hundredth of its size.
  shift(cell, from, steps, id) {
    const [low, high] = JSON.parse(cell.dataset.range ?? "null") ?? [-Infinity, Infinity];
    const step = cell.dataset.range ? 0.01 : 10 ** Math.round(Math.log10(Math.abs(from) || 1) - 2);
    const value = Math.min(Math.max((Math.round(from / step) + steps) * step, low), high);
    const text = String(Number(value.toPrecision(10)));
    if (text === cell.value) return;
    cell.value = text;
    this.send(cell, { do: "cell", text, gesture: id, replaces: id });
  }

  key(cell, event) {
    const whole = cell.selectionStart === 0 && cell.selectionEnd === cell.value.length;
    const sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const upwards = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (event.key === "Enter") {
      this.commit(cell);
      cell.select();
    } else if (event.key === "Escape") {
      cell.typed = cell.beingEdited = false;
      cell.value = cell.defaultValue;
      cell.select();
    } else if (upwards && Number.isFinite(Number(cell.value))) {
      if (this.nudged?.cell !== cell || event.timeStamp - this.nudged.at > 1000) this.nudged = { cell, id: gesture() };
      this.nudged.at = event.timeStamp;
      this.shift(cell, Number(cell.value), upwards * (event.shiftKey ? 10 : 1), this.nudged.id);
      cell.select();
    } else if (sideways && whole && !cell.typed) {
      const cells = [...this.root.querySelectorAll("[data-cell]")];
      cells[cells.indexOf(cell) + sideways]?.focus();
    } else return;
    event.preventDefault();
  }

  drag(cell, press) {
    if (cell.typed || press.button !== 0 || press.pointerType === "touch") return;
    press.preventDefault();
    cell.focus();
    cell.select();
    const [from, id] = [Number(cell.value), gesture()];
    track(
      (move) => {
        const distance = move.clientX - press.clientX;
        if (Math.abs(distance) > 3) this.dragged = cell;
        if (this.dragged) this.shift(cell, from, Math.round(distance / PIXELS_A_STEP), id);
      },
      () => {
        this.dragged = null;
        cell.select();
      },
    );
  }

  paste(cell, event) {
    const text = event.clipboardData.getData("text");
    if ((text.match(/[\d.]+(?:e[-+]?\d+)?(?:\s*\/\s*\d+)?/gi) ?? []).length < 2 || /^\s*\d+,\d+\s*$/.test(text)) return;
    event.preventDefault();
    this.send(cell, { do: "paste", text });
  }
}
