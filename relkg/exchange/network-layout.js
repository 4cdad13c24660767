// Places nodes so that distance on screen follows distance in the graph, and no two names overlap.
// A box is { x, y, width, height, fixed }, and a link is a pair of indexes. The same input gives the same places.

const HOP = 150; // The length of an edge, in pixels.

// Lets the browser paint and take input, once a frame's worth of work is done.
let lastBreath = 0;
async function breathe() {
  if (performance.now() - lastBreath < 25) return;
  await new Promise((resolve) => setTimeout(resolve));
  lastBreath = performance.now();
}

function seeded() {
  let state = 7;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

// Hops between every two nodes. Unconnected ones count as a moderate way apart.
async function hopsBetween(neighbours) {
  const rows = [];
  let farthest = 1;
  for (const start of neighbours.keys()) {
    const row = new Uint16Array(neighbours.length);
    const queue = [start];
    for (const at of queue) {
      for (const next of neighbours[at]) {
        if (row[next] || next === start) continue;
        row[next] = row[at] + 1;
        farthest = Math.max(farthest, row[next]);
        queue.push(next);
      }
    }
    rows.push(row);
    await breathe();
  }
  const apart = Math.ceil(farthest * 0.6) + 1;
  return rows.map((row) => row.map((hops) => hops || apart));
}

// Pulls each pair towards its distance, in ever smaller steps.
async function relax(boxes, hops, random) {
  const rounds = boxes.length > 300 ? 16 : 80;
  const [xs, ys] = ["x", "y"].map((axis) => Float64Array.from(boxes, (box) => box[axis]));
  const free = [...boxes.keys()].filter((i) => !boxes[i].fixed);
  for (let round = 0; round < rounds; round++) {
    const step = 30 * (0.02 / 30) ** (round / (rounds - 1));
    for (const i of free) {
      const first = Math.floor(random() * boxes.length);
      for (let n = 0; n < boxes.length; n++) {
        const j = (first + n) % boxes.length;
        if (i === j) continue;
        const dx = xs[i] - xs[j], dy = ys[i] - ys[j], wanted = hops[i][j];
        const length = Math.sqrt(dx * dx + dy * dy) || 1;
        const pull = (Math.min(1, step / (wanted * wanted)) * (length - wanted * HOP)) / length / 2;
        xs[i] -= dx * pull;
        ys[i] -= dy * pull;
        if (boxes[j].fixed) continue;
        xs[j] += dx * pull;
        ys[j] += dy * pull;
      }
      await breathe();
    }
  }
  for (const i of free) Object.assign(boxes[i], { x: xs[i], y: ys[i] });
}

// Lays the long side flat, and stretches the drawing to the window's shape and to the room its names need.
function fill(boxes, view) {
  const sum = (value) => boxes.reduce((total, box) => total + value(box), 0);
  const cx = sum((box) => box.x) / boxes.length, cy = sum((box) => box.y) / boxes.length;
  const angle = Math.atan2(2 * sum((b) => (b.x - cx) * (b.y - cy)), sum((b) => (b.x - cx) ** 2 - (b.y - cy) ** 2)) / 2;
  const cos = Math.cos(angle), sin = Math.sin(angle);
  for (const box of boxes) [box.x, box.y] = [box.x * cos + box.y * sin, box.y * cos - box.x * sin];
  const growth = Math.max(1, Math.sqrt((boxes.length * 13000) / (view.width * view.height)));
  for (const [axis, room] of [["x", view.width - 130], ["y", view.height - 60]]) {
    const places = boxes.map((box) => box[axis]);
    const low = Math.min(...places), high = Math.max(...places);
    const scale = Math.min(boxes.length > 10 ? Infinity : 1.6, (Math.max(room, 200) * growth) / (high - low || 1));
    for (const box of boxes) box[axis] = (box[axis] - (low + high) / 2) * scale;
  }
}

// Pushes two things apart if they overlap. Each is a box, or an edge's label, which moves with the edge's ends.
function part(a, b, gap) {
  const dx = b.x - a.x, dy = b.y - a.y;
  const overX = (a.width + b.width) / 2 + gap - Math.abs(dx), overY = (a.height + b.height) / 2 + gap - Math.abs(dy);
  if (overX <= 0 || overY <= 0) return false;
  const [axis, push] = overX < overY ? ["x", overX * (Math.sign(dx) || 1)] : ["y", overY * (Math.sign(dy) || 1)];
  for (const box of a.ends ?? [a]) if (!box.fixed) box[axis] -= push * (a.ends ? 0.2 : 0.5);
  for (const box of b.ends ?? [b]) if (!box.fixed) box[axis] += push * (b.ends ? 0.2 : 0.5);
  return true;
}

async function separate(boxes, links, labelled) {
  const labels = (labelled ? links : []).map(([i, j]) => ({
    ends: [boxes[i], boxes[j]], width: 62, height: 12,
    get x() { return (boxes[i].x + boxes[j].x) / 2; },
    get y() { return (boxes[i].y + boxes[j].y) / 2; },
  }));
  const widest = Math.max(...boxes.map((box) => box.width)) + 16;
  for (let round = 0, moved = true; moved && round < 120; round++) {
    moved = false;
    for (const [n, label] of round < 100 ? labels.entries() : []) {
      for (const box of boxes) {
        const own = label.ends.indexOf(box);
        if (own < 0) moved = part(label, box, 3) || moved;
        else moved = part(label.ends[1 - own], box, Math.abs(label.y - box.y) < 26 ? 76 : 40) || moved;
      }
      for (const other of labels.slice(n + 1)) {
        if (!other.ends.every((end) => label.ends.includes(end))) moved = part(label, other, 2) || moved;
      }
    }
    const sorted = [...boxes].sort((a, b) => a.x - b.x);
    for (const [i, box] of sorted.entries()) {
      for (let j = i + 1; j < sorted.length && sorted[j].x - box.x < widest; j++) moved = part(box, sorted[j], 14) || moved;
    }
    await breathe();
  }
}

async function arrange(boxes, links, view, labelled) {
  if (boxes.every((box) => box.fixed)) return;
  const random = seeded();
  const neighbours = boxes.map(() => []);
  for (const [i, j] of links) {
    neighbours[i].push(j);
    neighbours[j].push(i);
  }
  for (const [i, box] of boxes.entries()) {
    if (box.fixed) continue;
    const anchor = boxes[neighbours[i].find((j) => boxes[j].fixed)] ?? { x: 0, y: 0 };
    Object.assign(box, { x: anchor.x + (random() - 0.5) * HOP, y: anchor.y + (random() - 0.5) * HOP });
  }
  await relax(boxes, await hopsBetween(neighbours), random);
  if (!boxes.some((box) => box.fixed)) fill(boxes, view);
  await separate(boxes, links, labelled);
}
