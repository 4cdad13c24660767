// Writes each edge's wording where it covers no name and no other wording. One with no such place is left out.

const SPOTS = [0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78]; // Along the edge, in order of preference.
let wordings = []; // The boxes last drawn, each with its edge's id.

const collide = (a, b) => Math.abs(a.x - b.x) * 2 < a.width + b.width && Math.abs(a.y - b.y) * 2 < a.height + b.height;

// Those of the selection come first, and the selected edge's own is never left out.
function drawWordings(pen, network, { edges: all, selected, theme }, most) {
  const touched = (edge) => [edge.id, edge.from, edge.to].includes(selected);
  const rank = (edge) => (edge.id === selected) * 4 + touched(edge) * 2 + (edge.maturity === "VALIDATED");
  const taken = Object.values(network.body.nodes).map(({ x, y, shape }) => ({ x, y: y - 4, width: shape.width, height: shape.height + 8 }));
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineWidth: 4, fillStyle: theme.ink, strokeStyle: theme.paper });
  for (const edge of (all.length <= most ? [...all] : all.filter(touched)).sort((a, b) => rank(b) - rank(a)).slice(0, most)) {
    const line = network.body.edges[edge.id]?.edgeType;
    if (!line?.from) continue;
    const size = { id: edge.id, width: pen.measureText(edge.reading).width + 4, height: 12 };
    const boxes = SPOTS.map((share) => ({ ...size, ...line.getPoint(share) }));
    const box = boxes.find((box) => !taken.some((other) => collide(box, other))) ?? (edge.id === selected && boxes[0]);
    if (!box) continue;
    taken.push(box);
    wordings.push(box);
    pen.strokeText(edge.reading, box.x, box.y);
    pen.fillText(edge.reading, box.x, box.y);
  }
}

const wordingAt = (point) => wordings.find((box) => collide(box, { ...point, width: 0, height: 0 }))?.id;
