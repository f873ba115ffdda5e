// Building elements. Text only ever goes in as text.

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace a node's children. Lists are flattened, and `false` and `null` are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return node;
}

/**
 * Make a node's children stand for `names`, which may repeat, and give them in that order. A child that is still
 * wanted is kept, so that it keeps the focus and a click on it isn't lost.
 */
export function patch(parent, names, make) {
  const spare = [...parent.children];
  const wanted = names.map((name) => {
    const place = spare.findIndex((child) => child.dataset.key === name);
    const child = place < 0 ? make(name) : spare.splice(place, 1)[0];
    child.dataset.key = name;
    return child;
  });
  spare.forEach((child) => child.remove());
  wanted.forEach((child, place) => {
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place] ?? null);
  });
  return wanted;
}
