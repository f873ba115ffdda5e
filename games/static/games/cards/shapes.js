// Outlines, each about 40 units across and centred on the origin.

import { svg } from "../../common/dom.js";
import { TOWERS } from "./faces.js";

const HEART = "M0 19C-9 11-20 4-20-6a10.5 10.5 0 0 1 20-4.5A10.5 10.5 0 0 1 20-6C20 4 9 11 0 19z";
const DIAMOND = "M0-23 20 0 0 23-20 0z";

// Every colour has a shape, so that no one need tell them apart by eye.
const SHAPES = {
  red: DIAMOND,
  yellow: "M-16-16h32v32h-32z",
  green: "M0-24 21 15h-42z",
  blue: "M0-19a19 19 0 1 0 .01 0z",
  pink: HEART,
  orange: "M-10.5-18h21L21 0 10.5 18h-21L-21 0z",
  teal: "M0-25C8-15 17-7 17 3a17 17 0 0 1-34 0C-17-7-8-15 0-25z",
  purple: "M0-22 7.6-10.5 21-6.8 12.4 4 13 17.8 0 13-13 17.8-12.4 4-21-6.8-7.6-10.5z",
  h: HEART,
  d: "M0-22 16 0 0 22-16 0z",
  s: "M0-21C7-12 19-6 19 4A9 9 0 0 1 2 8q1 8 6 12H-8q5-4 6-12a9 9 0 0 1-17-4C-19-6-7-12 0-21z",
  c: "M-6-4A9.5 9.5 0 1 1 6-4 9.5 9.5 0 1 1 2 8q1 8 6 12H-8q5-4 6-12A9.5 9.5 0 1 1-6-4z",
  tower: "M-16-20h8v5h4v-5h8v5h4v-5h8v11l-4 4v18l4 3v4h-32v-4l4-3V-5l-4-4z",
  hat: "M-14 12C-14 2-17-2-23 0c2-11 12-12 17-4-1-8 2-13 6-17 4 4 7 9 6 17 5-8 15-7 17 4-6-2-9 2-9 12zM-15 15h30v5h-30z",
  arch: "M-14 20V-6a14 14 0 0 1 28 0v26z",
};

const at = (x, y, scale) => `translate(${x} ${y}) scale(${scale})`;

export const group = (x, y, scale, ...children) => svg("g", { transform: at(x, y, scale) }, children);

export const shape = (name, x, y, scale, look) =>
  svg("path", { d: SHAPES[name], transform: at(x, y, scale), class: look });

/** Centred on the point. */
export const text = (words, x, y, size, look) =>
  svg("text", { x, y: y + size * 0.34, "font-size": size, class: look }, words);

export function tower(name, x, y, scale) {
  const { color, letter } = TOWERS[name];
  return group(
    x,
    y,
    scale,
    shape("tower", 0, 0, 1, `tower-body ${color}`),
    text(letter, 0, 3, 21, `tower-letter ${color}`),
  );
}

const icon = (drawing) => svg("svg", { viewBox: "-25 -25 50 50", class: "icon", "aria-hidden": "true" }, drawing);

export const colorIcon = (color) => icon(shape(color, 0, 0, 1, `pip ${color}`));

export const towerIcon = (name) => icon(tower(name, 0, 0, 1.15));
