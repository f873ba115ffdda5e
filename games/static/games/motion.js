// Animations that show where cards come from and go to. They are off under prefers-reduced-motion.

import { el } from "../common/dom.js";

const EASE = "cubic-bezier(.2, .8, .3, 1)";
const BUBBLE_MS = 2500;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** The transform that puts what is in the box `from` on the box `to`. */
function transformBetween(from, to, scale) {
  const x = to.left + to.width / 2 - from.left - from.width / 2;
  const y = to.top + to.height / 2 - from.top - from.height / 2;
  return `translate(${x}px, ${y}px) scale(${scale})`;
}

export const boxOf = (node) => node?.getBoundingClientRect();

/** Slide a card that is already in its place from the box where it was. */
export function slideFrom(node, origin, delay = 0) {
  if (reducedMotion.matches || !node || !origin?.height) return;
  const here = boxOf(node);
  const start = transformBetween(here, origin, Math.min(1.2, origin.height / here.height));
  const frames = [{ transform: start, opacity: delay ? 0 : 1 }, { opacity: 1, offset: 0.1 }, { transform: "none" }];
  node.animate(frames, { duration: 380, delay, easing: EASE, fill: "backwards" });
}

export function turnOver(nodes) {
  if (reducedMotion.matches) return;
  const frames = [{ transform: "perspective(500px) rotateY(90deg)" }, { transform: "none" }];
  nodes.forEach((node, place) =>
    node.animate(frames, { duration: 450, delay: place * 8, easing: EASE, fill: "backwards" }),
  );
}

export function shake(node) {
  if (!reducedMotion.matches) node.animate({ translate: ["0", "-5px", "5px", "-3px", "0"] }, 250);
}

/** A speech bubble at a seat. The log says the same, so it is hidden from screen readers. */
export function showBubble(anchor, words) {
  anchor.querySelector(".bubble")?.remove();
  const bubble = el("span", { class: "bubble", "aria-hidden": "true" }, words);
  anchor.append(bubble);
  setTimeout(() => bubble.remove(), BUBBLE_MS);
}
