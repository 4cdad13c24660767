// The exported file: it holds every relation, draws a part of a large graph, and explains what is clicked.

const WHOLE = 150; // Up to this many concepts, all are drawn.
const PART = 40;
const dark = matchMedia("(prefers-color-scheme: dark)");
const relations = new Map();
const concepts = new Map();
const view = { id: 0, ids: new Set(), selected: null };

const sentenceOf = ({ ends, reading, qualification }) => [`${ends[0].name} `, el("b", {}, reading), ` ${ends[1].name}${qualification}`];
const busiestFirst = (list) => [...list].sort((a, b) => b.relations.length - a.relations.length);
const neighboursOf = (concept) =>
  busiestFirst(concept.relations.map(({ from, to }) => concepts.get(from === concept.id ? to : from)));
const explain = (...children) => document.getElementById("details").replaceChildren(el("div", {}, ...children));

function redraw() {
  const drawn = (relation) => view.ids.has(relation.from) && view.ids.has(relation.to);
  const shown = [...view.ids].map((id) => concepts.get(id));
  const lines = [...new Set(shown.flatMap((concept) => concept.relations.filter(drawn)))];
  const rest = lines.length < relations.size ? " Search, or double-click a concept, to see others." : "";
  document.getElementById("summary").textContent =
    `Showing ${lines.length.toLocaleString("en")} of ${plural(relations.size, "relation")}.${rest}`;
  show({
    id: view.id,
    selected: view.selected,
    theme: dark.matches ? { ink: "#fafafa", paper: "#0e1117" } : { ink: "#1f2430", paper: "#ffffff" },
    nodes: shown.map((concept) => ({ ...concept, hidden: concept.relations.filter((each) => !drawn(each)).length })),
    edges: lines,
  });
}

// Starts again from these concepts, taking a few neighbours of each in turn.
function centreOn(seeds, firstNeighbours) {
  const ids = new Set();
  for (const seed of seeds) {
    const queue = [seed];
    for (const concept of queue) {
      if (ids.size >= PART) break;
      if (ids.has(concept.id)) continue;
      ids.add(concept.id);
      queue.push(...neighboursOf(concept).filter(({ id }) => !ids.has(id)).slice(0, concept === seed ? firstNeighbours : 5));
    }
  }
  Object.assign(view, { id: view.id + 1, ids });
}

function explainRelation(relation) {
  const quotes = Object.entries(relation.quotes).filter(([, list]) => list.length).flatMap(([side, list]) => [
    el("h3", {}, `${side} (${list.length})`),
    ...list.map(([text, source, title]) => el("blockquote", {}, text, el("cite", { title }, source))),
  ]);
  const facts = Object.entries(relation.facts).flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]);
  explain(el("h2", {}, sentenceOf(relation)), MATURITIES.get(relation.maturity)[0], el("dl", {}, facts), quotes);
}

function explainConcept({ name, type, relations: own }) {
  const rows = own.slice(0, 500).map((each) => el("button", { onclick: () => pick("relation", each.id) }, sentenceOf(each)));
  const rest = own.length > rows.length ? `; the first ${rows.length} are listed` : "";
  explain(el("h2", {}, name), `${type}, ${plural(own.length, "relation")}${rest}`, rows);
}

function pick(action, id) {
  view.selected = id;
  if (action === "nothing") explain("Click an edge for its quotes, or a concept for its relations.");
  else if (action === "relation") {
    explainRelation(relations.get(id));
    for (const end of relations.get(id).ends) view.ids.add(end.id);
  } else explainConcept(concepts.get(id));
  if (action === "expand") {
    for (const next of neighboursOf(concepts.get(id)).filter((each) => !view.ids.has(each.id)).slice(0, 12)) view.ids.add(next.id);
  }
  redraw();
}

function search(text) {
  const found = busiestFirst([...concepts.values()].filter(({ name }) => name.toLowerCase().includes(text.trim().toLowerCase())));
  const open = (concept) => {
    centreOn([concept], PART);
    pick("concept", concept.id);
  };
  const rows = found.slice(0, 30).map((concept) => el("button", { onclick: () => open(concept) }, concept.name));
  explain(rows.length ? rows : "No concept has that in its name; try fewer letters.");
}

document.addEventListener("DOMContentLoaded", () => {
  for (const script of document.querySelectorAll('script[type="application/json"]')) {
    for (const relation of JSON.parse(script.textContent)) {
      relations.set(relation.id, relation);
      for (const end of relation.ends) {
        if (!concepts.has(end.id)) concepts.set(end.id, { ...end, relations: [] });
        concepts.get(end.id).relations.push(relation);
      }
    }
  }
  if (concepts.size <= WHOLE) view.ids = new Set(concepts.keys());
  else centreOn(busiestFirst(concepts.values()).slice(0, PART), 8);
  document.getElementById("search").oninput = (event) => search(event.target.value);
  dark.onchange = redraw;
  onPick(pick);
  pick("nothing", null);
});
