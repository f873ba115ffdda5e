// Animations that show where cards come from and go to. They are off under prefers-reduced-motion.

const EASE = "cubic-bezier(.2, .8, .3, 1)";
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export const boxOf = (node) => node?.getBoundingClientRect();

/** Slide a card that is already in its place from the box where it was. */
export function slideFrom(node, origin, delay = 0) {
  if (reducedMotion.matches || !node || !origin?.height) return;
  const here = boxOf(node);
  const x = origin.left + origin.width / 2 - here.left - here.width / 2;
  const y = origin.top + origin.height / 2 - here.top - here.height / 2;
  const start = `translate(${x}px, ${y}px) scale(${Math.min(1.2, origin.height / here.height)})`;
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
