// The chance of winning, move by move. It is drawn behind the replay's slider, so the pointer and the keys move through it.

import { svg } from "../../common/dom.js";

const HEIGHT = 100;

/** The entry that makes a match void may come after its review. */
export const chanceAt = ({ chances }, seat, move) => (chances[move] ?? chances.at(-1))[seat];

/** One seat's line stands out. At a table of two the other's would only mirror it. */
export function plot({ chances, round_ends, seats }, seat, lastMove) {
  const points = (each) => chances.map((all, move) => `${move},${(HEIGHT * (1 - all[each])).toFixed(1)}`).join(" ");
  const even = HEIGHT * (1 - 1 / seats.length);
  const others = seats.length > 2 ? [...seats.keys()].filter((each) => each !== seat) : [];
  return svg(
    "svg",
    { viewBox: `0 0 ${lastMove || 1} ${HEIGHT}`, preserveAspectRatio: "none" },
    svg("polygon", { class: "area", points: `0,${HEIGHT} ${points(seat)} ${chances.length - 1},${HEIGHT}` }),
    svg("line", { class: "even", x1: 0, x2: lastMove, y1: even, y2: even }),
    round_ends.map((move) => svg("line", { class: "round", x1: move, x2: move, y1: 0, y2: HEIGHT })),
    others.map((other) => svg("polyline", { class: "other", points: points(other) })),
    svg("polyline", { class: "own", points: points(seat) }),
  );
}
