// Relations as sentences to click. Users' text only ever goes into text nodes.

function el(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

export default function ({ parentElement, data, setTriggerValue }) {
  const rows = data.map(({ id, sentence, look: [word, colour], sources }) => {
    const badge = el("span", "rk-badge", word);
    badge.style.setProperty("--colour", colour);
    const wording = el("div", "", ...sentence.map(([text, role]) => (role ? el("b", "", text) : text)));
    const row = el("button", "", wording, el("div", "rk-muted", badge, ` · ${sources}`));
    row.onclick = () => setTriggerValue("pick", { action: "listed", id });
    return row;
  });
  const list = parentElement.querySelector(".relations") ?? parentElement.appendChild(el("div", "relations"));
  list.replaceChildren(...rows);
}
