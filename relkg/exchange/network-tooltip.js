// Says what is under the pointer. The library's own tooltip stays when the pointer leaves, and keeps its first text.

const tooltip = document.getElementById("tooltip");
let pointerAt = null;

function tooltipText(id) {
  const named = (wanted) => scene.nodes.find((node) => node.id === wanted);
  const node = named(id);
  if (node) {
    const more = node.hidden ? `. ${plural(node.hidden, "more relation")}: double-click to expand` : "";
    return `${node.name} (${node.type})${more}`;
  }
  const edge = scene.edges.find((each) => each.id === id);
  if (!edge) return "";
  const sentence = `${named(edge.from).name} ${edge.reading} ${named(edge.to).name}`;
  return `${sentence}: ${MATURITIES.get(edge.maturity)[0]}, ${plural(edge.sources, "source")}`;
}

function drawTooltip() {
  const text = scene && pointerAt ? tooltipText(itemAt(pointerAt)[1]) : "";
  Object.assign(tooltip, { textContent: text, hidden: !text });
  container.style.cursor = text ? "pointer" : "";
  if (!text) return;
  const left = Math.min(pointerAt.x + 12, container.clientWidth - tooltip.offsetWidth - 4);
  const above = pointerAt.y - tooltip.offsetHeight - 10;
  Object.assign(tooltip.style, { left: `${Math.max(0, left)}px`, top: `${above > 0 ? above : pointerAt.y + 22}px` });
}

function pointAt(point) {
  pointerAt = point;
  drawTooltip();
}

container.addEventListener("pointermove", (event) => pointAt(event.buttons ? null : { x: event.offsetX, y: event.offsetY }));
container.addEventListener("pointerleave", () => pointAt(null));
network.on("zoom", () => pointAt(null));
