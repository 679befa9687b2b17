// Carries actions to Python and its answers back (see exchange.py). One batch is under way at a
// time, so that actions keep their order and a drag cannot flood the server.

const RETRY_AFTER = 500;
const AWAY = "The server does not answer. Keep this tab open: your changes go to it as soon as it is back.";
const FAULT = "That met a fault in hmmviz, and the server's terminal has the details. Your work is kept: undo with Ctrl+Z, or open another page.";

export class Channel {
  // `receive` gets each answer, and `fail` the reason why there is none.
  constructor(receive, fail) {
    Object.assign(this, { receive, fail, queue: [], flying: false, server: null });
  }

  get idle() {
    return Boolean(this.server) && !this.flying && !this.queue.length;
  }

  // After each Streamlit run, which may have changed anything.
  connect(server) {
    this.server = server;
    this.poll();
  }

  poll() {
    this.send({ do: "poll", replaces: "poll" });
  }

  // An action with `replaces` makes a waiting one of the same kind pointless.
  send(action) {
    if (action.replaces && this.queue.at(-1)?.replaces === action.replaces) this.queue.pop();
    this.queue.push(action);
    this.flush();
  }

  async flush() {
    document.body.toggleAttribute("data-busy", !this.idle);
    if (this.flying || !this.server || !this.queue.length) return;
    this.flying = true;
    const batch = { id: Math.random(), workspace: this.workspace, actions: this.queue.splice(0) };
    const answer = await this.post(JSON.stringify(batch));
    this.flying = false;
    this.workspace = answer?.stage?.id ?? this.workspace;
    if (answer?.rerun) {
      const { rerun } = this.server;
      this.server = null; // until that run connects again
      return rerun();
    }
    this.flush(); // mid-drag, the next value goes out first, so that Python works while Plotly draws
    answer ? this.receive(answer) : this.fail(FAULT);
  }

  // While the server is away, the batch is kept.
  async post(body) {
    for (;;) {
      const { path, secret, rerun } = this.server;
      try {
        const response = await fetch(path, { method: "POST", headers: { "hmmviz-secret": secret }, body });
        if (response.status !== 404) return response.ok ? await response.json() : null;
        rerun(); // it has restarted, and meets this tab again in a run
      } catch {
        this.fail(AWAY);
      }
      await new Promise((done) => setTimeout(done, RETRY_AFTER));
    }
  }
}
