// The state of the reader, and its keys. reader-view.js draws it; reader/desk.py is the other end.

class Reader extends Outbox {
  note = "";

  receive(data, send) {
    const moved = data.section.place !== this.data?.section.place;
    if (data.document !== this.data?.document) [this.done, this.status] = [[], null];
    for (const event of this.acknowledge(data, send)) {
      if (event.seq === data.undone?.seq) this.status = `Undone: ${data.undone.text}`;
      // The form stays until what it sent is saved, so that a refusal loses none of the typing.
      if (event.seq === this.form?.sent) this.form = event.problem ? { ...this.form, sent: null } : null;
    }
    if (moved) [this.form, this.selected, this.active] = [null, null, this.returning ?? data.linked];
    if (moved) this.returning = null;
    if (!this.current) this.active = (this.findings.find((each) => each.waits) ?? this.findings[0])?.id;
    drawReader(this, { moved });
  }

  draw() {
    drawReader(this, { keepText: true });
  }

  // The section's findings, with the verdicts that are still on their way.
  get findings() {
    return this.data.findings.map((finding) => {
      const event = this.pending.findLast((each) => each.items?.some((item) => item.id === finding.id));
      return event ? { ...finding, waits: false, routine: false, saving: true, state: event.state, stateWords: event.label } : finding;
    });
  }

  get current() {
    return this.findings.find((each) => each.id === this.active);
  }

  get rest() {
    return this.findings.filter((each) => each.routine);
  }

  // While another section is on its way, a key would act on findings that are about to leave the screen.
  get leaving() {
    return this.pending.some((event) => event.action === "open");
  }

  emit(event) {
    return super.emit({ ...event, document: this.data.document });
  }

  record(event, words) {
    const seq = this.emit({ ...event, about: words, note: this.note });
    this.done.push({ seq, active: this.active, index: this.data.section.index });
    [this.note, this.noting, this.status] = ["", false, `${event.label}: ${words}`];
    return seq;
  }

  decide(findings, action, label, details = {}) {
    if (this.leaving || !findings.length || findings.some((each) => each.saving)) return null;
    const items = findings.map(({ id, shown }) => ({ id, shown }));
    const state = action === "reject" ? "rejected" : "accepted";
    const words = findings.length > 1 ? `${findings.length} findings` : findings[0].relation.map(([text]) => text).join("");
    const seq = this.record({ action, label, state, items, ...details }, words);
    const all = this.findings;
    const at = all.findIndex((each) => each.id === this.active);
    this.active = [...all.slice(at + 1), ...all].find((each) => each.waits)?.id ?? this.active;
    return seq;
  }

  step(by) {
    const all = this.findings;
    this.active = all[all.findIndex((each) => each.id === this.active) + by]?.id ?? this.active;
  }

  open(index) {
    if (index >= 0 && index < this.data.outline.length) this.emit({ action: "open", index });
  }

  turn(by) {
    this.open((this.pending.findLast((event) => event.action === "open")?.index ?? this.data.section.index) + by);
  }

  // The next section that has any of these, going round at the end.
  nextWith(count) {
    const { outline, section } = this.data;
    const order = outline.map((_, at) => (section.index + 1 + at) % outline.length);
    return order.find((at) => outline[at][count] > 0);
  }

  undo() {
    if (this.leaving) return;
    const step = this.done.pop();
    this.emit({ action: "undo", of: step?.seq });
    this.status = "Undoing…";
    if (step && step.index !== this.data.section.index) {
      this.open(step.index);
      this.returning = step.active;
    }
    this.active = step?.active ?? this.active;
  }

  // Called when words of the text have been selected. They fill the open form's field, or can start a new finding.
  select(selected) {
    if (!this.form) this.selected = selected;
    else if (selected && this.form.field in this.form.values) this.form.values[this.form.field] = selected.words;
    else return;
    this.draw();
  }

  startAdding({ first, last, words }) {
    const values = { subject: "", object: words ?? "", recipient: "", deadline: "", scope: "", exception: "" };
    this.form = { values, type: this.data.types[0].name, first, last, field: "subject" };
    this.selected = null;
  }

  startCorrecting(field) {
    const { values, type } = this.current;
    this.form = { values: { ...values }, type, finding: this.current, field };
  }

  save() {
    const { values, type, first, last, finding, sent } = this.form;
    if (sent) return;
    this.problems = this.problems.filter((problem) => problem.seq !== this.form.tried);
    const details = { values, relation_type: type };
    const changed = Object.keys(values).filter((name) => values[name] !== finding?.values[name]);
    if (finding) this.form.sent = this.decide([finding], "correct", "Corrected", { ...details, changed });
    else {
      const { sentences } = this.data.section;
      const quote = { start: sentences[first].start, end: sentences[last].end, opening: sentences[first].text };
      this.form.sent = this.record({ action: "add", label: "Added", ...quote, ...details }, [values.subject, values.object].filter(Boolean).join(" … "));
    }
    this.form.tried = this.form.sent;
  }

  // Runs a button's or a key's action, then draws the result.
  act(action) {
    action();
    drawReader(this, { follow: true });
  }

  onKey(event) {
    const typing = event.target.matches?.("textarea, select, [contenteditable], input:not([type=checkbox], [type=radio])");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("[role=dialog]")) return;
    const key = `${event.shiftKey ? "shift+" : ""}${event.key.toLowerCase()}`;
    const button = [...this.root.querySelectorAll("[data-keys]")].find((each) => each.dataset.keys.split(" ").includes(key));
    // Streamlit has its own use for R and C.
    if (button || /^[rc]$/i.test(event.key)) event.stopImmediatePropagation();
    if (!button) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith("arrow")) button.click();
  }
}

export default function ({ parentElement, data, setStateValue }) {
  Reader.on(parentElement.querySelector("#reader")).receive(data, setStateValue);
}
