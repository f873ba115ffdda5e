// A hand held close together. The stylesheet spreads it by --count, and wraps a big one.

import { el, patch } from "../../common/dom.js";
import { card } from "./card.js";

/** Make `node` hold these faces, where "" is a card face down. Gives the children that are new. */
export function spread(node, faces, side, make = card) {
  const before = new Set(node.children);
  node.style.setProperty("--count", faces.length);
  const children = patch(
    node,
    faces.map((face) => `${side} ${face}`),
    (key) => make(key.split(" ")[1], side),
  );
  return children.filter((child) => !before.has(child));
}

export function fan(faces) {
  const node = el("span", { class: "fan" });
  spread(node, faces);
  return node;
}
