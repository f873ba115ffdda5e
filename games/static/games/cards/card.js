// <play-card face="red-5">: a card of any game, or with no face, the back of one.
//
// A game's cards.js adds its deck with `addDeck`. The ordinary pack is always there.

import { el, svg } from "../../common/dom.js";
import { ordinary } from "./ordinary.js";
import { shape, text } from "./shapes.js";

const ARCH = "M-14 20V-6a14 14 0 0 1 28 0v26z";
const decks = [ordinary];
// A face that no deck knows is shown by its name.
const unknown = {
  spoken: (face) => face,
  draw: (face) => ({ look: "ordinary", parts: text(face, 50, 75, Math.min(44, 140 / face.length), "ink") }),
};
const deckOf = (face) => decks.find((deck) => deck.has(face)) ?? unknown;

/** A deck has `has(face)`, `spoken(face)` and `draw(face, side)`, which gives `{look, parts}` on 100 by 150. */
export function addDeck(deck) {
  decks.push(deck);
  for (const node of document.querySelectorAll("play-card[face]")) node.draw();
}

export const spoken = (face) => deckOf(face).spoken(face);

function drawBack() {
  const frame = svg("rect", { x: 12, y: 12, width: 76, height: 126, rx: 5, class: "inlay" });
  return { look: "back", parts: [frame, shape(ARCH, 50, 75, 1.5, "inlay"), shape(ARCH, 50, 84, 0.95, "ink")] };
}

class PlayCard extends HTMLElement {
  connectedCallback() {
    if (!this.firstChild) this.draw();
  }

  draw() {
    const face = this.getAttribute("face");
    const { look, parts } = face ? deckOf(face).draw(face, this.getAttribute("side")) : drawBack();
    const body = svg("rect", { x: 2, y: 2, width: 96, height: 146, rx: 10, class: "body" });
    this.replaceChildren(svg("svg", { viewBox: "0 0 100 150", class: look, "aria-hidden": "true" }, body, parts));
    this.setAttribute("role", "img");
    this.setAttribute("aria-label", face ? spoken(face) : "a card, face down");
  }
}
customElements.define("play-card", PlayCard);

export const card = (face, side) => el("play-card", { face: face || null, side });
