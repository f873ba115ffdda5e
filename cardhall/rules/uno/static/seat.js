// One seat of an UNO table: its plate, its towers and its cards.

import { el, fill } from "../../common/dom.js";
import { card } from "../cards/card.js";
import { spread } from "../cards/fan.js";
import { NamePlate } from "../name_plate.js";
import { counted } from "../text.js";
import { TOWERS, sorted } from "./faces.js";
import { towerIcon } from "./shapes.js";

const MOST_FACE_DOWN = 14;

/** The towers of a seat, or with null, those in the middle. */
export function towersOf(view, seat) {
  return Object.entries(TOWERS)
    .filter(([name]) => view.towers?.[name] === seat)
    .map(([name, { letter, blocks }]) => {
      const words = `Tower ${letter}, which blocks ${blocks}`;
      return el("span", { role: "img", title: words, "aria-label": words, "data-tower": name }, towerIcon(name));
    });
}

/** Each back goes beneath its own card, once the hand is sorted. */
function backsInOrder(hand, backs) {
  const unplaced = [...hand];
  return sorted(hand).map((face) => {
    const place = unplaced.indexOf(face);
    unplaced[place] = null;
    return backs[place];
  });
}

export class Seat {
  /** With `pick`, the cards are buttons that call it with their face. */
  constructor(names, seat, pick) {
    Object.assign(this, { seat, pick, plate: new NamePlate(names, seat) });
    this.towers = el("span", { class: "towers" });
    this.cards = el("div", { class: "fan", role: "group" });
    this.backs = el("div", { class: "fan backs", role: "group", "aria-label": "The other sides", hidden: true });
    const head = el("div", { class: "row seat-head" }, this.plate.node, this.towers);
    this.node = el("div", { class: "seat", "data-seat": seat }, head, this.cards, this.backs);
  }

  /** Gives the cards that are new to it. */
  show({ view, hands, toAct, left }) {
    const { seat } = this;
    const [count, hand, backs] = [view.counts[seat], hands[seat], view.backs?.[seat]];
    this.plate.show(
      { due: toAct.includes(seat), left: left[seat] },
      counted(count, "card"),
      `${view.scores[seat]} pts`,
    );
    this.node.classList.toggle("last-card", count === 1);
    fill(this.towers, towersOf(view, seat));
    this.cards.setAttribute("aria-label", hand ? "Hand" : "The backs of its cards");
    this.cards.setAttribute("aria-hidden", !hand && !backs);
    const otherSide = view.side === "dark" ? "light" : "dark";
    // Only a replay with every hand open knows both sides of a hand.
    this.backs.hidden = !(hand && backs);
    if (hand && backs) spread(this.backs, backsInOrder(hand, backs), otherSide);
    if (hand) return spread(this.cards, sorted(hand), view.side, this.pick && this.button.bind(this));
    if (backs) return spread(this.cards, sorted(backs), otherSide);
    return spread(this.cards, Array(Math.min(count, MOST_FACE_DOWN)).fill(""));
  }

  button(face, side) {
    const node = el(
      "button",
      { class: "pick", "data-face": face, onclick: () => this.pick(face, node) },
      card(face, side),
    );
    return node;
  }

  /** Raise the cards that can be played. On the seat's turn the rest are dimmed; out of turn, a play is a jump-in. */
  offer(faces, onTurn) {
    this.cards.classList.toggle("choosing", onTurn);
    for (const node of this.cards.children) {
      node.classList.toggle("playable", faces.has(node.dataset.face));
      node.classList.toggle("jump-in", !onTurn && faces.has(node.dataset.face));
      node.setAttribute("aria-disabled", !faces.has(node.dataset.face));
    }
  }

  /** Where a card of this face is, or else the hand as a whole. */
  place(face) {
    return [...this.cards.children].find((node) => node.dataset.key.endsWith(` ${face}`)) ?? this.cards.lastChild;
  }
}
