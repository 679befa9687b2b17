// Carries actions to Python, one batch at a time, so that none is lost and a drag cannot flood it.

const RESEND_AFTER = 5000;

export class Channel {
  constructor(root) {
    Object.assign(this, { root, queue: [], flying: null, sent: 0, name: Math.random().toString(36).slice(2) });
  }

  get idle() {
    return !this.flying && !this.queue.length;
  }

  // An action with `replaces` makes a waiting one of the same kind pointless.
  send(action) {
    if (action.replaces && this.queue.at(-1)?.replaces === action.replaces) this.queue.pop();
    this.queue.push(action);
    this.flush();
  }

  // Python names the last batch that it handled. Returns whether that let another go.
  receive(handled) {
    if (!this.flying || handled !== this.flying.id) return false;
    clearTimeout(this.timer);
    this.flying = null;
    this.root.classList.remove("busy");
    this.flush();
    return !this.idle;
  }

  flush() {
    if (this.flying || !this.queue.length) return;
    this.flying = { id: `${this.name}-${++this.sent}`, actions: this.queue.splice(0) };
    this.last = this.flying.id;
    this.root.classList.add("busy");
    this.transmit();
  }

  transmit() {
    this.post(this.flying);
    this.timer = setTimeout(() => this.transmit(), RESEND_AFTER);
  }

  close() {
    clearTimeout(this.timer);
  }
}
