// The outlines of UNO's colours and towers.

import { html } from "../../common/dom.js";
import { HEART, group, icon, shape as outline, text } from "../cards/shapes.js";
import { TOWERS } from "./faces.js";

// Every colour has a shape, so that no one need tell them apart by eye.
const SHAPES = {
  red: "M0-23 20 0 0 23-20 0z",
  yellow: "M-16-16h32v32h-32z",
  green: "M0-24 21 15h-42z",
  blue: "M0-19a19 19 0 1 0 .01 0z",
  pink: HEART,
  orange: "M-10.5-18h21L21 0 10.5 18h-21L-21 0z",
  teal: "M0-25C8-15 17-7 17 3a17 17 0 0 1-34 0C-17-7-8-15 0-25z",
  purple: "M0-22 7.6-10.5 21-6.8 12.4 4 13 17.8 0 13-13 17.8-12.4 4-21-6.8-7.6-10.5z",
  tower: "M-16-20h8v5h4v-5h8v5h4v-5h8v11l-4 4v18l4 3v4h-32v-4l4-3V-5l-4-4z",
};

export const shape = (name, ...placing) => outline(SHAPES[name], ...placing);

export function tower(name, x, y, scale) {
  const { color, letter } = TOWERS[name];
  const parts = [shape("tower", 0, 0, 1, `tower-body ${color}`), text(letter, 0, 3, 21, `tower-letter ${color}`)];
  return group(x, y, scale, parts);
}

export const colorIcon = (color) => icon(shape(color, 0, 0, 1, `pip ${color}`));

export const towerIcon = (name) => icon(tower(name, 0, 0, 1.15));

/** The towers of a seat, or with null, those in the middle. */
export function towers(view, seat) {
  const draw = (name) => {
    if (view.towers?.[name] !== seat) return null;
    const words = `Tower ${TOWERS[name].letter}, which blocks ${TOWERS[name].blocks}`;
    return html`<span role="img" title=${words} aria-label=${words} data-tower=${name}>${towerIcon(name)}</span>`;
  };
  return html`<span class="towers">${Object.keys(TOWERS).map(draw)}</span>`;
}
