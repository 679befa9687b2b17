// The page beside the model panel: a banner and a player, and what they need of the browser.
import { element, morph } from "../figures/dom.js";
import { isTaken, Player } from "../figures/player.js";

const POLL_AFTER = 200;

// From the last answer. A new page's stage needs them before it has had an answer of its own.
let keys = { shortcuts: {}, presenting: false };

export class Stage {
  constructor(root, channel) {
    Object.assign(this, { root, channel });
    this.banner = element("div", { class: "stack banner" });
    root.append(this.banner);
    this.player = new Player(root, (action) => channel.send(action));
    this.listening = new AbortController();
    addEventListener("keydown", (event) => this.key(event), { signal: this.listening.signal });
    // Before the user turns to the panel, say which frame is on show, so that a link has it.
    const leaving = ({ target }) => root.contains(target) || this.player.remember();
    addEventListener("pointerdown", leaving, { signal: this.listening.signal });
  }

  show(data, swaps) {
    keys = data;
    document.body.classList.toggle("presenting", data.presenting);
    this.root.classList.toggle("stale", data.stale);
    this.root.setAttribute("aria-busy", data.waiting);
    morph(this.banner, data.banner);
    this.root.classList.toggle("in-lesson", "PageDown" in data.shortcuts);
    this.player.show(data.scene, swaps);
    this.followLesson();
    // Streamlit drops the query on a page switch, and setting it there would add to the history.
    const query = data.id && `?w=${data.id}`;
    if (location.search !== query) history.replaceState(history.state, "", location.pathname + query);
    clearTimeout(this.poll);
    if (data.waiting) this.poll = setTimeout(() => this.channel.poll(), POLL_AFTER);
  }

  fail(reason) {
    this.root.classList.add("stale");
    this.root.setAttribute("aria-busy", false);
    morph(this.banner, `<p class="message error" role="alert">${reason}</p>`);
  }

  // At each step, bring what the lesson points at into sight, below its pinned bar.
  followLesson() {
    const { point, step } = this.banner.querySelector(".lesson")?.dataset ?? {};
    const target = point && this.root.querySelector(point);
    if (!target || step === this.followed) return;
    this.followed = step;
    const main = this.root.closest("[data-testid=stMain]");
    main.scrollTop = 0;
    const [bar, part] = [this.banner, target].map((node) => node.getBoundingClientRect());
    main.scrollTop = Math.min(part.bottom + 36 - innerHeight, part.top - bar.bottom - 12);
  }

  key(event) {
    const { key, target } = event;
    const dialog = document.querySelector("[role=dialog]");
    if (key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey)) {
      if (target.typed || target.matches("textarea, input:not([data-cell], [type=range])")) return;
      this.player.act({ do: event.shiftKey ? "redo" : "undo" });
    } else if (isTaken(event)) return;
    else if (key === "Escape" && dialog) dialog.querySelector("[aria-label=Close]").click(); // a download can drop the focus
    else if (key in keys.shortcuts) this.player.act(keys.shortcuts[key]);
    else if (key === "m" && keys.presenting) document.body.classList.toggle("with-panel");
    else if (!this.player.press(key)) return;
    event.preventDefault();
  }

  close() {
    this.listening.abort();
    clearTimeout(this.poll);
    this.player.playback.playing = false;
  }
}
