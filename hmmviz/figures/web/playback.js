// The playback bar. It moves through frames that are already in the browser.
import { element } from "./dom.js";

const SPEEDS = [0.5, 1, 2, 4, 16, 64];
const BAR = `
  <button data-move="-1" aria-label="Previous step" class="icon back"></button>
  <button data-play class="icon play primary"></button>
  <button data-move="1" aria-label="Next step" class="icon next"></button>
  <input type="range" min="0" aria-label="Position">
  <output></output>
  <select aria-label="Speed">
    ${SPEEDS.map((s) => `<option value="${s}"${s === 1 ? " selected" : ""}>${s}×</option>`).join("")}
  </select>`;

export class Playback {
  constructor(onMove) {
    Object.assign(this, { onMove, index: 0, frames: [], playing: false });
    this.node = element("div", { class: "playback", role: "group", "aria-label": "Playback" });
    this.node.innerHTML = BAR;
    [this.slider, this.label, this.speed, this.button] = ["input", "output", "select", "[data-play]"].map(
      (selector) => this.node.querySelector(selector),
    );
    for (const button of this.node.querySelectorAll("[data-move]")) {
      button.onclick = () => this.step(Number(button.dataset.move));
    }
    this.button.onclick = () => this.toggle();
    this.slider.oninput = () => this.seek(Number(this.slider.value));
  }

  load(frames, seconds, index = this.index) {
    Object.assign(this, { frames, seconds });
    this.index = Math.max(0, Math.min(index, frames.length - 1));
    this.playing &&= frames.length > 0;
    this.refresh();
  }

  seek(index) {
    this.playing = false;
    this.show(index);
  }

  step(by) {
    this.seek(this.index + by);
  }

  toggle() {
    this.playing = !this.playing;
    this.show(this.playing && this.index === this.frames.length - 1 ? 0 : this.index);
    const run = (this.run = Symbol());
    let shownAt = performance.now();
    const tick = (now) => {
      if (!this.playing || this.run !== run) return;
      const interval = (1000 * this.seconds) / this.speed.value;
      if (now - shownAt >= interval) {
        shownAt = now - ((now - shownAt) % interval); // or each wait would round up to the screen's refresh
        this.playing = this.index + 2 < this.frames.length;
        this.show(this.index + 1);
      }
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  show(index) {
    this.load(this.frames, this.seconds, index);
    this.onMove();
  }

  refresh() {
    this.slider.max = this.frames.length - 1;
    this.slider.value = this.index;
    this.label.textContent = this.frames[this.index]?.label ?? "";
    this.slider.setAttribute("aria-valuetext", this.label.textContent);
    this.button.setAttribute("aria-label", this.playing ? "Pause" : "Play");
    this.button.classList.toggle("pause", this.playing);
  }
}
