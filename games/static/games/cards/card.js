// <play-card face="red-5">: a card of any game, or with no face, the back of one.
//
// A game's cards.js adds its deck with `addDeck`. The ordinary pack is always there.

import { html, keyed, nothing, render, svg } from "../../common/dom.js";
import { ordinary } from "./ordinary.js";
import { shape, text } from "./shapes.js";

const ARCH = "M-14 20V-6a14 14 0 0 1 28 0v26z";
const FRAME = svg`<rect x="12" y="12" width="76" height="126" rx="5" class="inlay" />`;
const BODY = svg`<rect x="2" y="2" width="96" height="146" rx="10" class="body" />`;
const BACK = { look: "back", parts: [FRAME, shape(ARCH, 50, 75, 1.5, "inlay"), shape(ARCH, 50, 84, 0.95, "ink")] };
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

class PlayCard extends HTMLElement {
  connectedCallback() {
    this.draw();
  }

  draw() {
    const face = this.getAttribute("face");
    const { look, parts } = face ? deckOf(face).draw(face, this.getAttribute("side")) : BACK;
    render(html`<svg viewBox="0 0 100 150" class=${look} aria-hidden="true">${BODY}${parts}</svg>`, this);
    this.setAttribute("role", "img");
    this.setAttribute("aria-label", face ? spoken(face) : "a card, face down");
  }
}
customElements.define("play-card", PlayCard);

/** A card is drawn once, so another face takes another element. */
export const card = (face, side) =>
  keyed(`${side} ${face}`, html`<play-card face=${face || nothing} side=${side}></play-card>`);
