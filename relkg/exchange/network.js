// Draws a scene: { id, nodes, edges, selected, theme }. While its id stays the same, nothing already drawn moves.
// Users' text goes only onto the canvas and into text nodes.

const FACE = "system-ui, sans-serif";
const MOST_LABELS = 90; // With more edges than this, only those of the selection are labelled.

const container = document.getElementById("graph");
const nodes = new vis.DataSet();
const edges = new vis.DataSet();
const network = (window.network = new vis.Network(container, { nodes, edges }, OPTIONS));
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `13px ${FACE}` });
const places = new Map(); // By node id. A node that leaves and returns takes its old place.
let scene = null;
let waiting = null;
let drawing = false;

function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function typeColour(type) {
  const spare = ["#a16207", "#0f766e", "#be185d", "#4338ca", "#c084fc", "#fb7185"];
  return TYPE_COLOURS.get(type) ?? spare[[...type].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % spare.length];
}

// An opaque tint, so that edges don't show through a name.
function tint(colour, paper, share) {
  const channels = (css) => {
    ruler.fillStyle = css;
    return [1, 3, 5].map((at) => parseInt(ruler.fillStyle.slice(at, at + 2), 16));
  };
  const under = channels(paper);
  return `rgb(${channels(colour).map((value, i) => Math.round(value * share + under[i] * (1 - share)))})`;
}

// At most two short lines. The tooltip has the whole name.
function linesOf(name) {
  const lines = name.replace(/\s+/g, " ").match(/\S.{0,17}(?= |$)|\S.{0,21}/gu) ?? [""];
  return lines.length > 2 ? [lines[0], `${lines[1]}…`] : lines;
}

function nodeLook(node, { ink, paper }) {
  const border = typeColour(node.type);
  const lit = { border, background: tint(border, paper, 0.45) };
  return {
    id: node.id,
    label: linesOf(node.name).join("\n"),
    borderWidth: node.marked ? 3 : 1,
    color: { border, background: tint(border, paper, node.marked ? 0.45 : 0.2), highlight: lit, hover: lit },
    font: { color: ink, size: 13, face: FACE },
  };
}

// How far each edge bends, so that those between the same two nodes lie side by side.
function bendsOf(list) {
  const bundles = new Map();
  for (const edge of [...list].sort((a, b) => (a.id < b.id ? -1 : 1))) {
    const pair = [edge.from, edge.to].sort().join();
    bundles.set(pair, [...(bundles.get(pair) ?? []), edge]);
  }
  return new Map([...bundles.values()].flatMap((bundle) => bundle.map((edge, i) => {
    const offset = (i - (bundle.length - 1) / 2) * Math.min(0.36, 1.6 / bundle.length);
    return [edge.id, edge.from < edge.to ? offset : -offset];
  })));
}

function edgeLook(edge, bend) {
  const [, colour] = MATURITIES.get(edge.maturity);
  const width = 1.2 + Math.min(4, Math.log2(Math.max(1, edge.sources)) * 1.2);
  return {
    id: edge.id, from: edge.from, to: edge.to, width,
    dashes: edge.maturity !== "VALIDATED" && [6, 5],
    arrows: { to: { enabled: edge.directed, scaleFactor: 0.6 } },
    color: { color: colour, highlight: colour, hover: colour },
    smooth: { enabled: bend !== 0, type: bend > 0 ? "curvedCW" : "curvedCCW", roundness: Math.abs(bend) },
  };
}

// Changes only what differs, a part at a time, so that a large scene never holds the tab.
const looks = new Map();
async function sync(set, items) {
  const wanted = new Set(items.map((item) => item.id));
  set.remove(set.getIds().filter((id) => !wanted.has(id)));
  const changed = items.filter((item) => !set.get(item.id) || looks.get(item.id) !== JSON.stringify(item));
  for (let at = 0; at < changed.length; at += 200) {
    const some = changed.slice(at, at + 200);
    for (const item of some) looks.set(item.id, JSON.stringify(item));
    set.update(some.map((item) => ({ ...item, ...places.get(item.id) })));
    await breathe();
  }
}

function drawLegend(scene) {
  const entry = (kind, word, colour, stroke) =>
    el("span", {}, el("i", { className: kind, style: `--colour: ${colour}; --stroke: ${stroke}` }), word);
  const present = new Set(scene.edges.map((edge) => edge.maturity));
  const lines = [...MATURITIES].filter(([name]) => present.has(name))
    .map(([name, [word, colour]]) => entry("line", word, colour, name === "VALIDATED" ? "solid" : "dashed"));
  const types = [...new Set(scene.nodes.map((node) => node.type))].sort().map((type) => entry("type", type, typeColour(type)));
  const notes = ["Thicker: more sources", scene.nodes.some((node) => node.hidden) && "+n: relations not drawn"];
  document.getElementById("legend").replaceChildren(
    el("div", {}, types), el("div", {}, lines, notes.map((note) => note && el("span", { style: "opacity: .7" }, note))));
}

async function place(next) {
  const index = new Map(next.nodes.map((node, i) => [node.id, i]));
  const boxes = next.nodes.map((node) => {
    const lines = linesOf(node.name);
    const width = Math.max(...lines.map((line) => ruler.measureText(line).width)) + 14;
    return { x: 0, y: 0, width, height: lines.length * 14 + 13, fixed: places.has(node.id), ...places.get(node.id) };
  });
  const links = next.edges.map((edge) => [index.get(edge.from), index.get(edge.to)]);
  await arrange(boxes, links, container.getBoundingClientRect(), links.length <= MOST_LABELS);
  next.nodes.forEach((node, i) => places.set(node.id, { x: boxes[i].x, y: boxes[i].y }));
}

function fit(animation = false) {
  if (!nodes.length) return;
  const boxes = nodes.getIds().map((id) => places.get(id));
  const [xs, ys] = ["x", "y"].map((axis) => boxes.map((box) => box[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const scale = Math.min(1.15, container.clientWidth / (right - left + 150), container.clientHeight / (bottom - top + 70));
  network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale, animation });
}

function inSight(id) {
  const { x, y } = network.canvasToDOM(places.get(id));
  return x > 0 && y > 0 && x < container.clientWidth && y < container.clientHeight;
}

async function render(next) {
  const fresh = next.id !== scene?.id;
  for (const name of ["ink", "paper"]) document.documentElement.style.setProperty(`--${name}`, next.theme[name]);
  if (fresh) {
    edges.clear();
    nodes.clear();
    places.clear();
  }
  const added = next.nodes.filter((node) => !places.has(node.id));
  document.getElementById("busy").hidden = added.length < 100;
  drawLegend(next); // First, as its lines decide how much room the drawing has.
  network.setSize();
  await place(next);
  scene = next;
  const bends = bendsOf(next.edges);
  await sync(nodes, next.nodes.map((node) => nodeLook(node, next.theme)));
  if (fresh) fit();
  await sync(edges, next.edges.map((edge) => edgeLook(edge, bends.get(edge.id))));
  const chosen = (set) => (next.selected && set.get(next.selected) ? [next.selected] : []);
  network.setSelection({ nodes: chosen(nodes), edges: chosen(edges) }, { highlightEdges: false });
  network.setOptions({ interaction: { hideEdgesOnDrag: edges.length > 500, hideEdgesOnZoom: edges.length > 500 } });
  if (!fresh && !added.every((node) => inSight(node.id))) fit({ duration: 500 });
  drawTooltip();
  document.getElementById("busy").hidden = true;
  document.body.dataset.drawn = nodes.length;
}

// Scenes that arrive while one is being drawn give way to the last of them.
async function show(next) {
  waiting = next;
  if (drawing) return;
  drawing = true;
  try {
    while (waiting) {
      [next, waiting] = [waiting, null];
      await render(next);
    }
  } finally {
    drawing = false;
  }
}

// What lies at a point of the canvas: "concept", "relation" or "nothing", and its id.
function itemAt(point) {
  const node = network.getNodeAt(point);
  const edge = wordingAt(network.DOMtoCanvas(point)) ?? network.getEdgeAt(point);
  return [node ? "concept" : edge ? "relation" : "nothing", node ?? edge ?? null];
}

// Calls back with "concept", "relation", "expand" or "nothing", and the id.
function onPick(picked) {
  network.on("click", ({ pointer }) => picked(...itemAt(pointer.DOM)));
  network.on("doubleClick", ({ pointer }) => {
    const node = network.getNodeAt(pointer.DOM);
    if (node) picked("expand", node);
  });
}

network.on("afterDrawing", (pen) => {
  wordings = [];
  if (!scene || network.getScale() < 0.5) return;
  drawWordings(Object.assign(pen, { font: `11px ${FACE}`, lineJoin: "round" }), network, scene, MOST_LABELS);
  Object.assign(pen, { font: `600 10px ${FACE}`, textAlign: "right", textBaseline: "bottom", lineWidth: 3 });
  Object.assign(pen, { fillStyle: tint(scene.theme.ink, scene.theme.paper, 0.7), strokeStyle: scene.theme.paper });
  for (const node of scene.nodes) {
    const drawn = node.hidden && network.body.nodes[node.id];
    if (!drawn) continue;
    const badge = [`+${node.hidden.toLocaleString("en")}`, drawn.x + drawn.shape.width / 2 + 6, drawn.y - drawn.shape.height / 2 + 2];
    pen.strokeText(...badge);
    pen.fillText(...badge);
  }
});
network.on("dragEnd", (event) => event.nodes.forEach((id) => places.set(id, network.getPosition(id))));
document.getElementById("fit").onclick = () => fit({ duration: 300 });
document.getElementById("in").onclick = () => network.moveTo({ scale: network.getScale() * 1.3 });
document.getElementById("out").onclick = () => network.moveTo({ scale: network.getScale() / 1.3 });
