// Reading an UNO card's name, and saying it in words.

import { capital } from "../text.js";

export const COLORS = { light: ["red", "yellow", "green", "blue"], dark: ["pink", "orange", "teal", "purple"] };
export const TOWERS = {
  u: { letter: "U", color: "red", blocks: "Draw One" },
  n: { letter: "N", color: "blue", blocks: "Draw Two" },
  o: { letter: "O", color: "green", blocks: "Wild Draw Four" },
  bang: { letter: "!", color: "yellow", blocks: "Skip" },
};

export const isUno = (face) => /^(wild|red|yellow|green|blue|pink|orange|teal|purple)(-|$)/.test(face);

/** `red-5-u` as its colour, its kind and its tower. A wild has no colour. */
export function readUno(face) {
  if (face.startsWith("wild")) return { color: null, kind: face };
  const [color, ...rest] = face.split("-");
  return /^\d$/.test(rest[0]) ? { color, kind: rest[0], tower: rest[1] } : { color, kind: rest.join("-") };
}

export function spoken(face) {
  const { color, kind, tower } = readUno(face);
  const words = kind.replace("color", "colour").split("-").map(capital);
  return [color, ...words, tower && `with tower ${TOWERS[tower].letter}`].filter(Boolean).join(" ");
}

export const otherSide = (view) => (view.side === "dark" ? "light" : "dark");

/** By colour, with wilds last. */
export function sorted(items, faceOf = String) {
  const key = (item) => faceOf(item).replace(/^wild/, "~");
  return [...items].sort((one, other) => (key(one) < key(other) ? -1 : Number(key(one) > key(other))));
}
