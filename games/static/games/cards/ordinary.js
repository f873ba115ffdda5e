// The ordinary pack: `7h`, `10s`, `qc` and `joker`.

import { HEART, shape, text } from "./shapes.js";

const SUITS = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const RANKS = { a: "ace", j: "jack", q: "queen", k: "king" };
const SHAPES = {
  h: HEART,
  d: "M0-22 16 0 0 22-16 0z",
  s: "M0-21C7-12 19-6 19 4A9 9 0 0 1 2 8q1 8 6 12H-8q5-4 6-12a9 9 0 0 1-17-4C-19-6-7-12 0-21z",
  c: "M-6-4A9.5 9.5 0 1 1 6-4 9.5 9.5 0 1 1 2 8q1 8 6 12H-8q5-4 6-12A9.5 9.5 0 1 1-6-4z",
  hat: "M-14 12C-14 2-17-2-23 0c2-11 12-12 17-4-1-8 2-13 6-17 4 4 7 9 6 17 5-8 15-7 17 4-6-2-9 2-9 12zM-15 15h30v5h-30z",
};

export const ordinary = {
  has: (face) => /^(joker|(10|[2-9ajqk])[cdhs])$/.test(face),

  spoken: (face) => (face === "joker" ? face : `${RANKS[face[0]] ?? face.slice(0, -1)} of ${SUITS[face.at(-1)]}`),

  draw(face) {
    if (face === "joker") {
      return {
        look: "ordinary joker",
        parts: [shape(SHAPES.hat, 50, 66, 1.5, "ink"), text("JOKER", 50, 118, 19, "ink caption")],
      };
    }
    const [rank, suit] = [face.slice(0, -1).toUpperCase(), face.at(-1)];
    return {
      look: `ordinary suit-${suit}`,
      parts: [
        text(rank, rank === "10" ? 33 : 26, 32, 44, "ink"),
        shape(SHAPES[suit], 80, 23, 0.44, "ink"),
        shape(SHAPES[suit], 50, 100, 1.6, "ink"),
      ],
    };
  },
};
