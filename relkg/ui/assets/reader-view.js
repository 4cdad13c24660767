// Draws the reader. Users' text only ever goes into text nodes and input values.

const KEY_NAMES = { escape: "esc", "shift+a": "⇧A", arrowdown: "↓", arrowup: "↑", arrowleft: "←", arrowright: "→" };
const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

// `keys` are the keys that press it; the first is shown.
function control(reader, keys, label, action, style = "") {
  const first = keys.split(" ")[0];
  const onclick = (event) => {
    event.stopPropagation();
    reader.act(action);
  };
  const node = el(`button${style}`, { type: "button", onclick }, keys && el("kbd", {}, KEY_NAMES[first] ?? first), label);
  if (keys) node.dataset.keys = keys;
  return node;
}

function skeleton(reader) {
  const search = el("input", { type: "search", placeholder: "Find a section", ariaLabel: "Find a section" });
  search.oninput = () => drawOutline(reader);
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    reader.root.querySelector(".entries button")?.click();
    search.value = "";
    search.blur();
  };
  const text = el("div.text", {}, "");
  text.onmouseup = () => setTimeout(() => reader.select(selectionIn(text)));
  reader.root.replaceChildren(
    el("div.coverage", {}),
    el("div.panes", {},
      el("nav.outline", { ariaLabel: "Outline" }, search, el("div.entries", {})),
      text,
      el("aside", {}, el("div.top", {}), el("div.list", {}), el("div.tools", {}))),
    el("div.status", {}));
}

function selectionIn(text) {
  const selection = document.getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const covered = (node) => {
    const part = document.createRange();
    part.selectNodeContents(node);
    return range.compareBoundaryPoints(Range.END_TO_START, part) < 0 && range.compareBoundaryPoints(Range.START_TO_END, part) > 0;
  };
  const touched = [...text.querySelectorAll(".sentence")].filter(covered).map((node) => Number(node.dataset.at));
  const words = selection.toString().replace(/\s+/g, " ").replace(/^[\s,;]+|[\s,;.:]+$/g, "");
  return touched.length && words ? { first: touched[0], last: touched.at(-1), words } : null;
}

function coverageView(reader) {
  const { outline } = reader.data;
  const withFindings = outline.filter((entry) => entry.findings);
  const reviewed = withFindings.filter((entry) => !entry.waiting).length;
  const sum = (name) => outline.reduce((total, entry) => total + entry[name], 0);
  const jump = (keys, name, label) =>
    sum(name) > 0 && control(reader, keys, label, () => reader.open(reader.nextWith(name)), ".quiet");
  return [
    el("progress", { value: reviewed, max: withFindings.length || 1, ariaLabel: "Sections reviewed" }),
    el("span", {}, `${reviewed.toLocaleString()} of ${count(withFindings.length, "section")} with findings reviewed`),
    jump("q", "waiting", `Next section to review (${count(sum("waiting"), "finding")} left)`),
    jump("g", "silent", `Next gap (${count(sum("silent"), "“shall” or “must” sentence")} gave nothing)`),
  ];
}

function drawOutline(reader) {
  const { outline, section } = reader.data;
  const wanted = reader.root.querySelector(".outline input").value.toLowerCase().split(/\s+/).filter(Boolean);
  // A number is matched whole, so that "3" finds Article 3 and not Article 33.
  const matches = (title) => wanted.every((word) => (/^\d+$/.test(word) ? title.split(/\D+/).includes(word) : title.includes(word)));
  const entries = outline.flatMap((entry, at) => {
    if (!matches(entry.title.toLowerCase()) || (wanted.length && entry.isPreamble && !wanted.some((word) => "recitals".startsWith(word)))) return [];
    const mark = entry.waiting ? el("b.waiting", { title: "Findings to review" }, `${entry.waiting}`) : entry.findings > 0 && el("b.reviewed", { title: "Reviewed" }, "✓");
    const gap = entry.silent > 0 && el("b.gap", { title: `${count(entry.silent, "binding sentence")} gave nothing` }, "○");
    const node = control(reader, "", [el("span", { title: entry.title }, entry.title), gap, mark], () => reader.open(at), at === section.index ? ".on" : "");
    return [!wanted.length && entry.under && el("h5", { title: entry.under }, entry.under), node];
  });
  reader.root.querySelector(".entries").replaceChildren(...entries.filter(Boolean));
}

function textView(reader) {
  const { findings, current } = reader;
  return reader.data.section.sentences.flatMap((sentence, at) => {
    const here = findings.filter((each) => at in each.marks);
    const state = ["waiting", "accepted", "rejected"].find((name) => here.some((each) => each.state === name));
    const marks = current?.marks[at];
    const node = el("span.sentence", {}, marks ? parts(marks) : sentence.text);
    node.classList.add(...[state, marks && "active", sentence.isSilent && "silent", sentence.isHeading && "heading"].filter(Boolean));
    node.dataset.at = at;
    node.onclick = () => {
      if (!here.length || reader.form || !document.getSelection().isCollapsed) return;
      reader.act(() => (reader.active = here[(here.findIndex((each) => each.id === reader.active) + 1) % here.length].id));
    };
    return [sentence.before, node];
  });
}

function findingView(reader, finding) {
  const isActive = finding.id === reader.active;
  const details = finding.details.map(([name, words]) => el("div", {}, el("dt", {}, name), el("dd", {}, words)));
  const quotes = finding.elsewhere.map((quote) =>
    el("blockquote", {}, el("b", {}, `${quote.stance}: `), parts(quote.parts), el("cite", {}, quote.citation)));
  const verdicts = finding.verdicts.map((choice, at) =>
    control(reader, choice.keys, choice.label, () => reader.decide([finding], choice.action, choice.done), at === 0 && finding.waits ? ".primary" : ""));
  const edits = [
    control(reader, "c", "Correct", () => reader.startCorrecting("object")),
    control(reader, "t", "Retype", () => reader.startCorrecting("type"), ".quiet"),
    control(reader, "n", "Note", () => (reader.noting = true), ".quiet"),
  ];
  const node = el(`article.${finding.state}${isActive ? ".active" : ""}`, { onclick: () => isActive || reader.act(() => (reader.active = finding.id)) },
    el("header", {}, el("cite", {}, finding.locator), el("span.state", {}, finding.stateWords)),
    el("p.relation", {}, parts(finding.relation)),
    details.length > 0 && el("dl", {}, details),
    finding.doubt && el("p.doubt", {}, finding.doubt),
    isActive && finding.effect && el("p.rk-muted", {}, finding.effect),
    isActive && quotes,
    isActive && reader.noting && noteView(reader),
    isActive && !finding.saving && el("div.row", {}, verdicts, edits));
  node.dataset.id = finding.id;
  return node;
}

function noteView(reader) {
  const input = el("input", { name: "note", value: reader.note, placeholder: "Why. Press Enter, then your verdict.", autocomplete: "off" });
  input.oninput = () => (reader.note = input.value);
  input.onclick = (event) => event.stopPropagation();
  input.onkeydown = (event) => ["Enter", "Escape"].includes(event.key) && input.blur();
  return el("label", {}, el("span", {}, "Note"), input);
}

function gapsView(reader) {
  const gaps = reader.data.section.sentences.flatMap((sentence, at) => (sentence.isSilent ? [
    el("div.gapped", {}, el("p", {}, sentence.text), control(reader, "", "Add", () => reader.startAdding({ first: at, last: at }), ".quiet"))] : []));
  return gaps.length ? [el("h5", {}, "Says “shall” or “must”, and gave nothing"), ...gaps] : [];
}

function formView(reader) {
  const { form, data } = reader;
  const chosen = data.types.find((type) => type.name === form.type);
  const labels = chosen?.isDuty
    ? { subject: "Party", object: "Action", recipient: "Recipient", deadline: "Deadline", scope: "Condition", exception: "Exception" }
    : { subject: "Subject", object: "Object", scope: "Scope", exception: "Exception" };
  const onkeydown = (event) => {
    if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    reader.act(() => (event.key === "Enter" ? reader.save() : (reader.form = null)));
  };
  const [subject, ...others] = Object.entries(labels).map(([name, label]) => {
    const input = el("textarea", { name, rows: 1, value: form.values[name] ?? "", onkeydown, onfocus: () => (form.field = name) });
    input.oninput = () => (form.values[name] = input.value);
    return el("label", {}, el("span", {}, label), input);
  });
  // A correction keeps a duty a duty, and a relation between things such a relation.
  const types = data.types.filter((type) => !form.finding || type.isDuty === form.finding.isDuty);
  const type = el("select", { name: "type", onkeydown, onfocus: () => (form.field = "type"), onchange: () => reader.act(() => (form.type = type.value)) },
    types.map(({ name, reading }) => el("option", { value: name, selected: name === form.type }, reading)));
  if (!chosen) form.type = type.value;
  const quoted = form.finding ? [] : data.section.sentences.slice(form.first, form.last + 1).map((sentence) => sentence.text);
  return el("div.form", {},
    el("h4", {}, form.finding ? "Correct this finding" : "Add what was missed"),
    quoted.length > 0 && el("blockquote", {}, quoted.join(" ")),
    subject, el("label", {}, el("span", {}, "Type"), type), others,
    el("p.rk-muted", {}, "Words that you select in the text go into the field that you were in."),
    el("div.row", {}, control(reader, "enter", "Save and accept", () => reader.save(), ".primary"), control(reader, "escape", "Cancel", () => (reader.form = null), ".quiet")));
}

function topView(reader) {
  const { rest, findings, selected } = reader;
  if (reader.form) return [];
  if (selected) return [control(reader, "m", "Add what was missed, from the selected words", () => reader.startAdding(selected), ".primary")];
  const left = findings.filter((each) => each.waits).length - rest.length;
  return [
    rest.length > 0 && control(reader, "shift+a", `Accept the rest of this section (${rest.length})`, () => reader.decide(rest, "agree", "Accepted")),
    left > 0 && el("p.rk-muted", {}, `${left} contested or in doubt, to decide one by one.`),
    findings.length > 0 && !rest.length && !left && el("p.rk-notice.rk-ok", {}, "This section is reviewed."),
    !findings.length && el("p.rk-muted", {}, "Nothing was found in this section."),
  ];
}

function toolsView(reader) {
  if (reader.form) return [];
  return [
    control(reader, "arrowup b", "Back", () => reader.step(-1), ".quiet"),
    control(reader, "arrowdown s", "Skip", () => reader.step(1), ".quiet"),
    control(reader, "arrowleft", "", () => reader.turn(-1), ".quiet"),
    control(reader, "arrowright", "Section", () => reader.turn(1), ".quiet"),
    control(reader, "u", "Undo", () => reader.undo(), ".quiet"),
  ].map((node, at) => Object.assign(node, at === 2 ? { ariaLabel: "Previous section" } : {}));
}

function statusView(reader) {
  const { problems, unsaved, away, status } = reader;
  const refusals = problems.map((problem, at) =>
    el("div.row.rk-notice.rk-error", { role: "alert" },
      el("span", {}, problem.about && el("b", {}, `Not saved: ${problem.about}. `), problem.text),
      control(reader, at || reader.form ? "" : "escape", "Dismiss", () => problems.splice(at, 1), ".quiet")));
  const waiting = away && unsaved.length > 0 && `${unsaved.length} not saved yet: waiting for the server, and trying again.`;
  return [...refusals, el("p.rk-muted", { role: "status" }, waiting || status)];
}

function reveal(pane, node) {
  if (!node) return;
  const [outer, inner] = [pane.getBoundingClientRect(), node.getBoundingClientRect()];
  if (inner.top < outer.top || inner.height > outer.height) pane.scrollTop += inner.top - outer.top - 8;
  else if (inner.bottom > outer.bottom) pane.scrollTop += inner.bottom - outer.bottom + 8;
}

function drawReader(reader, { moved, follow, keepText }) {
  const { root, form } = reader;
  if (!root.firstChild) skeleton(reader);
  const fill = (selector, nodes) => {
    const pane = root.querySelector(selector);
    const scrolled = moved ? 0 : pane.scrollTop;
    pane.replaceChildren(...nodes.filter(Boolean));
    pane.scrollTop = scrolled;
    return pane;
  };
  const typing = document.activeElement;
  const caret = root.querySelector("aside").contains(typing) && typing.name ? [typing.name, typing.selectionStart, typing.selectionEnd] : null;
  fill(".coverage", coverageView(reader));
  drawOutline(reader);
  // Drawing the text again would drop the words that are selected in it.
  const text = keepText || reader.selected ? null : fill(".text", textView(reader));
  fill(".top", topView(reader));
  const hint = el("p.rk-muted", {}, "Select words in the text to add what was missed.");
  const list = fill(".list", form ? [formView(reader)] : [...reader.findings.map((each) => findingView(reader, each)), ...gapsView(reader), hint]);
  fill(".tools", toolsView(reader));
  fill(".status", statusView(reader)).dataset.unsaved = reader.pending.length;
  if (moved) reveal(root.querySelector(".entries"), root.querySelector(".entries .on"));
  if (moved || follow) {
    reveal(list, list.querySelector(".active"));
    if (text && !form) reveal(text, [...text.querySelectorAll(".active")].at(-1));
  }
  const field = root.querySelector(`aside [name="${form?.field ?? caret?.[0] ?? (follow && reader.noting && !reader.note ? "note" : "")}"]`);
  field?.focus();
  if (caret && field?.name === caret[0]) field.setSelectionRange?.(caret[1], caret[2]);
}
