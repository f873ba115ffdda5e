// Movement that shows where cards come from and go to. For those who ask for less motion, there is none.

import { el } from "../common/dom.js";

const EASE = "cubic-bezier(.2, .8, .3, 1)";
const CALL_MS = 1700;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The transform that puts what is in the box `from` on the box `to`. */
function carry(from, to, scale) {
  const x = to.left + to.width / 2 - from.left - from.width / 2;
  const y = to.top + to.height / 2 - from.top - from.height / 2;
  return `translate(${x}px, ${y}px) scale(${scale})`;
}

export const boxOf = (node) => node?.getBoundingClientRect();

/** Slide a card that is already in its place from the box where it was. */
export function arrive(node, origin, delay = 0) {
  if (stillness.matches || !node || !origin?.height) return;
  const here = boxOf(node);
  const start = carry(here, origin, Math.min(1.2, origin.height / here.height));
  const frames = [{ transform: start, opacity: delay ? 0 : 1 }, { opacity: 1, offset: 0.1 }, { transform: "none" }];
  node.animate(frames, { duration: 380, delay, easing: EASE, fill: "backwards" });
}

export function turnOver(nodes) {
  if (stillness.matches) return;
  const frames = [{ transform: "perspective(500px) rotateY(90deg)" }, { transform: "none" }];
  nodes.forEach((node, place) =>
    node.animate(frames, { duration: 450, delay: place * 8, easing: EASE, fill: "backwards" }),
  );
}

export function shake(node) {
  if (!stillness.matches) node.animate({ translate: ["0", "-5px", "5px", "-3px", "0"] }, 250);
}

/** A word that a player would say aloud. The log has it too, so screen readers are spared it. */
export function callOut(anchor, words) {
  anchor.querySelector(".call")?.remove();
  const bubble = el("span", { class: "call", "aria-hidden": "true" }, words);
  anchor.append(bubble);
  setTimeout(() => bubble.remove(), CALL_MS);
}
