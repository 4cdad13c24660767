// The way from a reviewer's screen to the server, for the review card and the reader. review/desk.py is the other end.

const RESEND_MS = 2000;
const LONGEST_GAP_MS = 30000;
const mounted = new WeakMap();

// Numbers each event, and sends it until the server has acknowledged it. A subclass has `receive`, `draw` and `onKey`.
class Outbox {
  constructor(root) {
    this.root = root;
    this.client = Math.random().toString(36).slice(2);
    this.seq = 0;
    this.pending = []; // Events that the server has not acknowledged.
    this.done = []; // Decisions made here, newest last, for undo.
    this.problems = []; // Refusals, which stay until they are dismissed.
  }

  // One of this class for each element, for as long as the element is on the page.
  static on(root) {
    if (mounted.has(root)) return mounted.get(root);
    const outbox = new this(root);
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    window.addEventListener("keydown", (event) => root.isConnected && outbox.onKey(event), options);
    window.addEventListener("click", dropSecondClick, options);
    const timer = setInterval(() => {
      if (root.isConnected) return outbox.resend();
      listening.abort();
      clearInterval(timer);
    }, RESEND_MS);
    mounted.set(root, outbox);
    return outbox;
  }

  // The pending events that decide something.
  get unsaved() {
    return this.pending.filter((event) => (event.id || event.about) && event.action !== "skip");
  }

  // Takes in the server's state. Gives the events that it has now dealt with, each with its `problem` if it was refused.
  acknowledge(data, send) {
    this.send = send;
    if (!this.data) this.recover(data);
    this.data = data;
    const ack = data.client === this.client ? data.ack : 0;
    const settled = this.pending.filter((event) => event.seq <= ack);
    this.pending = this.pending.filter((event) => event.seq > ack);
    for (const event of settled) {
      event.problem = data.problems.find(({ seq }) => seq === event.seq);
      if (!event.problem) continue;
      this.problems.push({ ...event.problem, id: event.id, about: event.about });
      this.done = this.done.filter((step) => step.seq !== event.seq);
      this.status = null;
    }
    if (settled.length) this.remember();
    this.waitingSince = Date.now();
    this.gap = RESEND_MS;
    this.away = false;
    return settled;
  }

  emit(event) {
    if (!this.pending.length) this.waitingSince = Date.now();
    this.pending.push({ ...event, seq: ++this.seq });
    this.remember();
    this.post();
    return this.seq;
  }

  post() {
    this.send("outbox", { client: this.client, events: [...this.pending], at: Date.now() });
  }

  // While the server is away, what is sent is lost. So it is sent again until it is acknowledged.
  // Sending interrupts the script that is about to answer, so the gaps grow, or a slow server would never finish.
  resend() {
    if (!this.pending.length || Date.now() - this.waitingSince < this.gap) return;
    [this.waitingSince, this.gap] = [Date.now(), Math.min(2 * this.gap, LONGEST_GAP_MS)];
    if (!this.away) Object.assign(this, { away: true }).draw();
    this.post();
  }

  // Unsaved verdicts outlive a reload of the tab, for the same reviewer.
  remember() {
    const { client, seq, data, unsaved } = this;
    sessionStorage.setItem(`relkg-${data.key}-${data.reviewer}`, JSON.stringify({ client, seq, pending: unsaved }));
  }

  recover({ key, reviewer }) {
    const saved = JSON.parse(sessionStorage.getItem(`relkg-${key}-${reviewer}`));
    if (!saved?.pending.length) return;
    Object.assign(this, saved);
    this.post();
  }
}

// The second click of a double click would land on the next card, or on whatever has moved under the pointer.
function dropSecondClick(event) {
  const buttons = "#triage button, #reader button, [data-testid=stButton]";
  if (event.detail > 1 && event.composedPath().some((node) => node.matches?.(buttons))) event.stopImmediatePropagation();
}
