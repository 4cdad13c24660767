// Draws the triage component. Users' text only ever goes into text nodes and input values.

// `keys` are the keys that press it; the first is shown.
function button(triage, keys, label, action, style = "") {
  const shown = keys && el("kbd", {}, keys.split(" ")[0].replace("escape", "esc"));
  const node = el(`button${style}`, { type: "button", onclick: () => triage.act(action) }, shown, label);
  if (keys) node.dataset.keys = keys;
  return node;
}

function field(triage, name, label, value, onEnter) {
  const input = el("input", { name, value: triage.draft[name] ?? value, autocomplete: "off" });
  input.oninput = () => (triage.draft[name] = input.value);
  input.onkeydown = (event) => {
    event.stopPropagation();
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    input.blur();
    event.preventDefault();
    triage.act(event.key === "Enter" ? onEnter : () => (triage.panel = null));
  };
  return el("label", {}, el("span", {}, label), input);
}

function tabs(triage) {
  const { queues, queue } = triage.data;
  const next = [...queues, ...queues].slice(queues.findIndex((q) => q.name === queue) + 1).find((q) => q.count);
  const tab = ({ name, label, count }) =>
    button(triage, "", [`${label} `, el("b", {}, count?.toLocaleString())], () => triage.openQueue(name), name === queue ? ".tab.on" : ".tab");
  const onward = next && next.name !== queue && !triage.panel;
  return el("nav", {}, queues.map(tab), onward && button(triage, "q", "Next queue", () => triage.openQueue(next.name), ".quiet"));
}

function quoteView(triage, quote, first) {
  const tools = [button(triage, first ? "o" : "", "Open", () => triage.openQuote(quote.id), ".quiet")];
  const fix = () => triage.toggle("quote", null, { quote });
  if (triage.current.triple && !triage.data.readonly) tools.push(button(triage, first ? "f" : "", "Fix", fix, ".quiet"));
  const tags = quote.tags.map((tag) => el("span.tag", { title: tag }, tag));
  const [before, after] = (quote.around ?? []).map((text) => el("span.around", {}, text));
  const footer = el("footer", {}, quote.date && el("time", {}, quote.date), el("cite", { title: quote.citation }, quote.citation), tags, tools);
  return el(`blockquote${quote.point ? `.${quote.point}` : ""}`, {}, el("p", {}, before, el("span.said", {}, parts(quote.parts)), after), footer);
}

function evidence(triage, card) {
  const columns = card.columns.map((column, i) =>
    el("section", {}, el("h4", {}, column.title),
      column.quotes.map((quote, j) => quoteView(triage, quote, i + j === 0)),
      column.more > 0 && el("p.rk-muted", {}, `and ${column.more.toLocaleString()} more`)));
  return el("div.columns", {}, columns);
}

const closer = (triage) => button(triage, "escape", "Close", () => (triage.panel = null), ".quiet");

// A duty is retyped only as another duty.
function typesFor({ data }, triple) {
  const isDuty = data.types.some((type) => type.name === triple.type && type.isDuty);
  return data.types.filter((type) => type.isDuty === isDuty);
}

function retypePanel(triage, { triple, shown }) {
  const swapped = triage.panel.swapped;
  const [from, to] = swapped ? [triple.object, triple.subject] : [triple.subject, triple.object];
  const keys = "1234567890qwxyzfghjklmnp";
  const options = typesFor(triage, triple).map(({ name, reading, denial }, i) =>
    button(triage, keys[i] ?? "", el("span", {}, `${from} `, el("b", {}, shown.is_denial ? denial : reading), ` ${to}`),
      () => triage.decide({ action: swapped ? "reverse" : "retype", relation_type: name }, `Retyped as ${name}`), ".option"));
  const swap = button(triage, "v", "Swap the two", () => (triage.panel.swapped = !swapped), ".quiet");
  return el("div.panel", {}, el("div.options", {}, options), el("div.row", {}, swap, closer(triage)));
}

function contextPanel(triage) {
  const context = triage.data.context;
  if (context?.id !== triage.panel.assertion) return el("div.panel", {}, "Opening…", closer(triage));
  const copy = () => {
    const box = el("textarea", { value: context.citation });
    document.body.append(box);
    box.select();
    document.execCommand("copy"); // The clipboard API is missing on plain HTTP.
    box.remove();
    triage.status = { label: "Copied", parts: [[context.citation, ""]] };
  };
  const link = el("a", { href: `./?${new URLSearchParams(context.link)}`, target: "_blank" }, "Open the document");
  return el("div.panel.wide", {},
    el("div.row", {}, el("cite", {}, context.source), button(triage, "x", "Copy the citation", copy, ".quiet"), link, closer(triage)),
    el("p.context", {}, parts(context.parts)));
}

function statisticsPanel(triage, card) {
  const rows = card.statistics.map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value)));
  return el("div.panel", {}, el("dl", {}, rows), closer(triage));
}

function correctPanel(triage, { triple, shown }) {
  const save = () => {
    const changed = ["subject", "object"].filter((end) => (triage.draft[end] ?? triple[end]).trim() !== triple[end]);
    const names = Object.fromEntries(changed.map((end) => [end, triage.draft[end]]));
    const type = triage.draft.type ?? triple.type;
    if (changed.length || type !== triple.type) triage.decide({ action: "correct", relation_type: type, ...names }, "Corrected");
    else triage.panel = null;
  };
  const known = triage.data.types.some(({ name }) => name === triple.type);
  const kinds = known ? typesFor(triage, triple) : [{ name: triple.type, reading: triple.type }, ...typesFor(triage, triple)];
  const type = el("select", { ariaLabel: "Type", onchange: () => (triage.draft.type = type.value) },
    kinds.map(({ name, reading, denial }) =>
      el("option", { value: name, selected: name === (triage.draft.type ?? triple.type) }, (shown.is_denial && denial) || reading)));
  return el("div.panel", {}, el("div.row", {},
    field(triage, "subject", "Subject", triple.subject, save), type, field(triage, "object", "Object", triple.object, save),
    button(triage, "enter", shown.is_denial ? "Save, as a denial" : "Save and accept", save, ".primary"), closer(triage)));
}

function banPanel(triage, { triple, concepts }) {
  const ban = (end, i) => button(triage, `${i + 1}`, `Ban ${triple[end]}`,
    () => triage.decide({ action: "ban", concept: concepts[end], wait: true }, `Banned ${triple[end]}`));
  return el("div.panel", {}, el("div.row", {}, ["subject", "object"].map(ban), closer(triage)),
    el("p.rk-muted", {}, "A banned concept leaves the graph and every queue, now and in later documents."));
}

const FLAGS = { is_negated: "a denial", is_hedged: "hedged", is_conditional: "conditional", cross_sentence: "across sentences" };

function quotePanel(triage) {
  const { id, flags, parts: pieces } = triage.panel.quote;
  const toggles = Object.entries(FLAGS).map(([flag, word], i) =>
    button(triage, `${i + 1}`, `It is ${flags[flag] ? "not " : ""}${word}`,
      () => triage.fix({ action: "flag", assertion: id, flag, value: !flags[flag] }, "Fixed the flag")));
  const strike = button(triage, "x", "Strike it", () => triage.fix({ action: "strike", assertion: id }, "Struck the quote"));
  return el("div.panel.wide", {}, el("blockquote", {}, el("p", {}, parts(pieces))), el("div.row", {}, strike, toggles, closer(triage)));
}

function notePanel(triage) {
  return el("div.panel", {}, el("div.row", {}, field(triage, "note", "Why", "", () => {}),
    el("span.rk-muted", {}, "Press Enter, then your verdict.")));
}

const PANELS = {
  retype: retypePanel, context: contextPanel, statistics: statisticsPanel, correct: correctPanel, ban: banPanel,
  quote: quotePanel, note: notePanel,
};

function verdictBar(triage, card) {
  const decide = (choice) => () => triage.decide(choice.event, choice.label);
  const verdicts = card.verdicts.map((choice) =>
    button(triage, [choice.key, choice.also].join(" ").trim(), choice.label, decide(choice), choice.key === "a" ? ".primary" : ""));
  const retype = card.triple && button(triage, "t", "Retype", () => triage.toggle("retype"));
  const statistics = card.statistics && button(triage, "i", "Statistics", () => triage.toggle("statistics"), ".quiet");
  if (triage.data.readonly) return el("div.row.verdicts", {}, statistics);
  const correct = card.triple && button(triage, "c", "Correct", () => triage.toggle("correct", "subject"));
  const ban = card.triple && button(triage, "k", "Ban", () => triage.toggle("ban"), ".quiet");
  const qualify = () => Object.assign(triage, { focus: "scope", draft: { ...triage.draft, qualifying: true } });
  const scope = card.triple && button(triage, "p", "Scope", qualify, ".quiet");
  const note = !triage.data.unskippable && button(triage, "n", "Note", () => triage.toggle("note", "note"), ".quiet");
  return el("div.row.verdicts", {}, verdicts, retype, correct,
    el("div.row.tools", {}, scope, ban, note, statistics, moves(triage)));
}

function moves(triage) {
  if (triage.data.readonly) return [];
  const walking = !triage.data.single;
  return [
    walking && triage.current && (!triage.data.unskippable || triage.current.verdict) && button(triage, "s arrowright", "Skip", () => triage.skip(), ".quiet"),
    walking && button(triage, "b arrowleft", "Back", () => triage.back(), ".quiet"),
    button(triage, "u", "Undo", () => triage.undo(), ".quiet"),
  ];
}

// Enter agrees with the card, where a verdict does.
function qualifierFields(triage, card) {
  const agree = card.verdicts.find(({ key }) => key === "a");
  const save = () => agree && triage.decide(agree.event, agree.label);
  return el("div.row", {}, field(triage, "scope", "Scope", card.scope, save), field(triage, "exceptions", "Except", card.exceptions, save));
}

function cardView(triage, card) {
  const badge = el("span.rk-badge", {}, card.badge.word);
  badge.style.setProperty("--colour", card.badge.colour);
  const { readonly } = triage.data;
  const readings = ((!readonly && card.readings) || []).map((choice) =>
    button(triage, choice.key, el("span", {}, parts(choice.parts)), () => triage.decide(choice.event, `Read as ${choice.label}`), ".option"));
  const scope = !readonly && (card.qualified || triage.draft.qualifying) && qualifierFields(triage, card);
  const panel = triage.panel && PANELS[triage.panel.name](triage, card);
  const covered = panel?.classList.contains("wide");
  const node = el("article", {},
    el("header", {}, el("h2", {}, parts(card.sentence)),
      el("p.why", {}, badge, " ", card.why, card.verdict && el("span.tag", {}, `your verdict: ${card.verdict}`))),
    // The panel comes before the verdicts, so that its keys win.
    el("div.body", {}, panel, card.effect && el("p.rk-notice.rk-info", {}, card.effect), !panel && readings.length > 0 && el("div.readings", {}, readings), scope, !covered && evidence(triage, card)),
    verdictBar(triage, card));
  node.dataset.id = card.id;
  return node;
}

function emptyView(triage) {
  const { empty, skipped, queue } = triage.data;
  const waiting = triage.pending.length > 0;
  const again = !waiting && skipped > 0 && button(triage, "g", `Go through the ${skipped} skipped`, () => triage.openQueue(queue));
  return el("article", {}, el("p.empty", {}, waiting ? "Saving…" : empty), el("div.row.verdicts", {}, again, el("div.row.tools", {}, moves(triage))));
}

function problemsView(triage) {
  return triage.problems.map((problem, i) => {
    const dismiss = () => triage.problems.splice(i, 1);
    const link = problem.id?.startsWith("r_") && el("a", { href: `./review?relation=${problem.id}`, target: "_blank" }, "Look at it");
    return el("div.row.problem.rk-notice.rk-error", { role: "alert" },
      el("span", {}, problem.about && el("b", {}, `Not saved: ${problem.about}. `), problem.text),
      link, button(triage, i ? "" : "escape", "Dismiss", dismiss, ".quiet"));
  });
}

function statusView(triage) {
  const { status, pending, away } = triage;
  const unsaved = triage.unsaved.length;
  const text = status ? [el("b", {}, status.label), status.parts.length > 0 && ": ", ...status.parts.map(([piece]) => piece)] : [];
  const waiting = `${unsaved} not saved yet${away ? ": waiting for the server, and trying again" : ""}`;
  const node = el("p.status.rk-muted", { role: "status" },
    unsaved > 0 && el(away ? "b.unsaved" : "span.saving", {}, waiting), el("span.what", {}, text),
    status?.redo && button(triage, "z", "Redo", () => triage.redo(), ".quiet"));
  node.dataset.unsaved = pending.length;
  return node;
}

function draw(triage) {
  const { root, current, data } = triage;
  const active = root.getRootNode().activeElement;
  const same = current && root.querySelector("article")?.dataset.id === current.id;
  const scrolled = same ? root.querySelector(".body").scrollTop : 0;
  const caret = active?.matches("input") && same && [active.name, active.selectionStart, active.selectionEnd];
  const body = data.cards_hidden ? [] : [current ? cardView(triage, current) : emptyView(triage), statusView(triage)];
  root.className = data.single ? "single" : "";
  root.replaceChildren(...(data.queues ? [tabs(triage)] : []), ...body, ...problemsView(triage));
  root.querySelector(".body")?.scrollTo(0, scrolled);
  const context = root.querySelector(".context");
  if (context) context.scrollTop = context.querySelector("mark").offsetTop - context.clientHeight / 3;
  const input = root.querySelector(`input[name="${triage.focus || caret?.[0]}"]`);
  input?.focus();
  if (triage.focus) input?.select();
  else input?.setSelectionRange(caret[1], caret[2]);
  triage.focus = null;
}

