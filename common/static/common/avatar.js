import { html } from "./dom.js";

const HUES = 8;

/** The same as the `avatar` template filter. */
export function avatar(name) {
  const hue = [...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % HUES;
  const initial = name.replace(/^house:/, "")[0].toUpperCase();
  return html`<span class="avatar hue-${hue}" data-initial=${initial} aria-hidden="true"></span>`;
}
