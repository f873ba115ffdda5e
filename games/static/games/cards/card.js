// <play-card face="red-5">: any card of any game, or with no face, the back of one.

import { el, svg } from "../../common/dom.js";
import { isUno, spoken } from "./faces.js";
import { shape, text } from "./shapes.js";
import { drawUno } from "./uno.js";

function drawBack() {
  const frame = svg("rect", { x: 12, y: 12, width: 76, height: 126, rx: 5, class: "inlay" });
  return { look: "back", parts: [frame, shape("arch", 50, 75, 1.5, "inlay"), shape("arch", 50, 84, 0.95, "ink")] };
}

function drawOrdinary(face) {
  if (face === "joker") {
    return {
      look: "ordinary joker",
      parts: [shape("hat", 50, 66, 1.5, "ink"), text("JOKER", 50, 118, 19, "ink caption")],
    };
  }
  const [rank, suit] = [face.slice(0, -1).toUpperCase(), face.at(-1)];
  return {
    look: `ordinary suit-${suit}`,
    parts: [
      text(rank, rank === "10" ? 33 : 26, 32, 44, "ink"),
      shape(suit, 80, 23, 0.44, "ink"),
      shape(suit, 50, 100, 1.6, "ink"),
    ],
  };
}

class PlayCard extends HTMLElement {
  connectedCallback() {
    if (this.firstChild) return;
    const face = this.getAttribute("face");
    const { look, parts } = !face
      ? drawBack()
      : isUno(face)
        ? drawUno(face, this.getAttribute("side"))
        : drawOrdinary(face);
    const body = svg("rect", { x: 2, y: 2, width: 96, height: 146, rx: 10, class: "body" });
    this.append(svg("svg", { viewBox: "0 0 100 150", class: look, "aria-hidden": "true" }, body, parts));
    this.setAttribute("role", "img");
    this.setAttribute("aria-label", face ? spoken(face) : "a card, face down");
  }
}
customElements.define("play-card", PlayCard);

export const card = (face, side) => el("play-card", { face: face || null, side });
