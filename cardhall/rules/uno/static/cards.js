// The faces of the UNO games, on a card of 100 by 150.

import { svg } from "../../common/dom.js";
import { addDeck } from "../cards/card.js";
import { group, text } from "../cards/shapes.js";
import { COLORS, isUno, readUno, spoken } from "./faces.js";
import { shape, tower } from "./shapes.js";

const RING = "M0-15a15 15 0 1 0 .01 0z";
const stroke = (d) => svg`<path d=${d} class="stroke" />`;
const label = (words, size = 36) => text(words, 0, 0, size, "ink");

// For each kind: its symbol, and the caption that explains it.
const KINDS = {
  "draw-one": [label("+1"), "DRAW"],
  "draw-two": [label("+2"), "DRAW"],
  "draw-five": [label("+5"), "DRAW"],
  skip: [stroke(`${RING}M-10 10 10-10`), "SKIP"],
  "skip-everyone": [stroke(`${RING}M-10 10 10-10M-10-10 10 10`), "SKIP ALL"],
  reverse: [stroke("M-13-8h26l-8-8M13 8h-26l8 8"), "REVERSE"],
  flip: [[stroke(RING), svg`<path d="M0-15a15 15 0 0 1 0 30z" class="ink" />`], "FLIP"],
  "grab-two": [[shape("tower", -10, 0, 0.56, "ink"), shape("tower", 10, 0, 0.56, "ink")], "GRAB 2"],
  wild: [label("W"), "WILD"],
  "wild-draw-two": [label("+2"), "WILD"],
  "wild-draw-four": [label("+4"), "WILD"],
  "wild-draw-color": [label("+?"), "WILD"],
  "wild-grab": [shape("tower", 0, 0, 0.8, "ink"), "GRAB 1"],
};

/** `side` is needed only for a plain wild, which both sides have. */
function draw(face, side) {
  const { color, kind, tower: grabs } = readUno(face);
  const dark = color ? COLORS.dark.includes(color) : kind === "wild-draw-color" || (kind === "wild" && side === "dark");
  const [symbol, caption] = KINDS[kind] ?? [label(kind, 46)];
  const middle = color
    ? [shape(color, 50, 81, 1.68, "emblem"), group(50, 81, color === "green" ? 0.95 : 1.1, symbol)]
    : wildMiddle(dark, kind === "wild" ? null : symbol);
  return {
    look: `${color ?? "wild"} ${dark ? "night" : "day"}`,
    parts: [
      middle,
      group(caption ? 21 : 17, 21, 0.58, symbol),
      // Down the left edge, which is all that shows of a card in a tight hand.
      color && shape(color, 15, 41, 0.28, "ink"),
      caption ? text(caption, 50, 131, 14, "ink caption") : group(83, 130, 0.58, symbol),
      grabs && tower(grabs, 22, 127, 0.72),
    ],
  };
}

function wildMiddle(dark, symbol) {
  const [first, second, third, fourth] = COLORS[dark ? "dark" : "light"];
  const pip = (color, x, y) => shape(color, x, y, 0.78, `pip ${color}`);
  const pips = [pip(first, 31, 58), pip(second, 69, 58), pip(third, 69, 98), pip(fourth, 31, 98)];
  return [pips, symbol && [svg`<circle cx="50" cy="78" r="21" class="boss" />`, group(50, 78, 0.75, symbol)]];
}

addDeck({ has: isUno, spoken, draw });
