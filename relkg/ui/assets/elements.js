// Making elements, for the review card and the reader.

function el(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = Object.assign(document.createElement(name), properties);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const parts = (list) => list.map(([text, role]) => (role ? el(`mark.rk-${role}`, {}, text) : text));

