// The state of the triage component, and its keys. triage-view.js draws it; outbox.js sends its events.

class Triage extends Outbox {
  constructor(root) {
    super(root);
    this.restart();
  }

  restart() {
    this.current = null;
    this.trail = []; // Cards already passed, for "back".
    this.returnTo = []; // Cards left by going back.
    this.panel = null;
    this.draft = {};
  }

  receive(data, send) {
    if (data.view !== this.data?.view) {
      this.restart();
      if (data.single) this.status = null;
      document.activeElement?.closest("input")?.blur(); // After a filter is set, the keys are for verdicts again.
    }
    const settled = this.acknowledge(data, send);
    const { undone } = data;
    if (undone?.seq === this.seq && settled.some((event) => event.seq === undone.seq)) {
      this.status = { label: undone.label, parts: [[undone.text, ""]], redo: undone.batch };
    }
    // The card on screen stays, whatever the queue does, unless the reviewer's own fix took it out.
    const id = this.current?.id;
    const fresh = data.cards.find((card) => card.id === id);
    if (fresh && !this.pending.some((event) => event.id === id)) this.current = fresh;
    else if (!fresh && settled.some((event) => event.id === id && event.fix)) this.current = null;
    else if (!fresh && data.single && !this.pending.length) this.current = null;
    if (!this.current) this.advance();
    draw(this);
  }

  draw() {
    draw(this);
  }

  advance() {
    const busy = new Set(this.pending.filter((event) => !event.fix).map((event) => event.id));
    // After some events, such as a ban, the rest of the deck is out of date.
    const waiting = this.pending.some((event) => event.wait);
    this.show(waiting ? null : this.returnTo.pop() ?? this.data.cards.find((card) => !busy.has(card.id)));
  }

  show(card) {
    this.current = card ?? null;
    this.panel = null;
    this.draft = {};
  }

  decide(event, label) {
    const card = this.current;
    const { scope, exceptions, note } = this.draft;
    const about = card.sentence.map(([text]) => text).join("");
    const seq = this.emit({ id: card.id, shown: card.shown, after: card.after, about, scope, exceptions, note, ...event });
    this.done = [...this.done.filter((step) => !card.after || step.seq !== card.after), { seq, card, audit: event.audit }];
    this.trail.push({ ...card, after: seq, verdict: label });
    this.status = { label, parts: card.sentence };
    if (this.data.single) this.show({ ...card, after: seq });
    else this.advance();
  }

  // A change to the evidence, after which the card stays.
  fix(event, label) {
    this.done.push({ seq: this.emit({ id: this.current.id, fix: true, note: this.draft.note, ...event }), card: this.current });
    this.status = { label, parts: [] };
    this.panel = null;
  }

  skip() {
    if (!this.current.verdict) this.emit({ action: "skip", id: this.current.id });
    this.trail.push(this.current);
    this.advance();
  }

  back() {
    if (!this.trail.length) return;
    if (this.current) this.returnTo.push(this.current);
    this.show(this.trail.pop());
  }

  undo() {
    const step = this.done.pop();
    if (!step && this.data.unskippable) return; // An audit has only its own judgements to take back.
    this.emit(step ? { action: "undo", of: step.seq, id: step.card.id, audit: step.audit } : { action: "undo" });
    this.status = { label: step ? "Undone" : "Undoing…", parts: step?.card.sentence ?? [] };
    if (!step) return;
    const others = (card) => card.id !== step.card.id;
    this.trail = this.trail.filter(others);
    this.returnTo = [...this.returnTo, this.current].filter((card) => card && others(card));
    this.show(step.card);
  }

  redo() {
    this.emit({ action: "redo", batch: this.status.redo, wait: true });
    this.status = { label: "Bringing it back…", parts: [] };
    if (!this.data.single) this.restart();
  }

  openQueue(queue) {
    this.emit({ action: "queue", queue, wait: true });
    this.restart();
  }

  openQuote(assertion) {
    this.panel = { name: "context", assertion };
    this.emit({ action: "context", assertion });
  }

  toggle(name, focus, details) {
    this.panel = this.panel?.name === name && !details ? null : { name, ...details };
    this.focus = this.panel && focus;
  }

  // Runs a button's or a key's action, then draws the result.
  act(action) {
    action();
    draw(this);
  }

  onKey(event) {
    const target = event.composedPath()[0];
    const typing = target.matches?.("textarea, select, [contenteditable], input:not([type=checkbox], [type=radio])");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("[role=dialog]")) return;
    const key = event.key.toLowerCase();
    const button = [...this.root.querySelectorAll("[data-keys]")].find((b) => b.dataset.keys.split(" ").includes(key));
    // Streamlit has its own use for R and C.
    if (button || key === "r" || key === "c") event.stopImmediatePropagation();
    if (!button || event.repeat) return;
    event.preventDefault();
    button.click();
  }
}

export default function ({ parentElement, data, setStateValue }) {
  Triage.on(parentElement.querySelector("#triage")).receive(data, setStateValue);
}
