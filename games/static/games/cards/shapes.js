// Helpers for drawing cards. An outline is about 40 units across and centred on the origin.

import { html, svg } from "../../common/dom.js";

export const HEART = "M0 19C-9 11-20 4-20-6a10.5 10.5 0 0 1 20-4.5A10.5 10.5 0 0 1 20-6C20 4 9 11 0 19z";

const at = (x, y, scale) => `translate(${x} ${y}) scale(${scale})`;

export const group = (x, y, scale, ...children) => svg`<g transform=${at(x, y, scale)}>${children}</g>`;

export const shape = (d, x, y, scale, look) => svg`<path d=${d} transform=${at(x, y, scale)} class=${look} />`;

/** Centred on the point. */
export const text = (words, x, y, size, look) =>
  svg`<text x=${x} y=${y + size * 0.34} font-size=${size} class=${look}>${words}</text>`;

export const icon = (drawing) => html`<svg viewBox="-25 -25 50 50" class="icon" aria-hidden="true">${drawing}</svg>`;
