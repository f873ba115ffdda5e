// The table of Flip. A card that fits one pile goes there at a touch; one that fits both asks which.

import { classMap, html } from "../../common/dom.js";
import { BaseBoard } from "../base_board.js";
import { spoken } from "../cards/card.js";
import { heap } from "../cards/fan.js";
import { setGame } from "../game.js";
import { slideFrom, boxOf, shake } from "../motion.js";
import { inSlots, seatAt } from "./row.js";

const PILES = ["Left", "Right"];
const BUBBLES = { flip_called: "Flip!", missed: "Too late", row_swapped: "New row" };

/** The pile on which an event puts a card, if it does. */
const pileOf = ({ type, seat, pile }) => ({ placed: pile, laid: seat })[type];

class FlipBoard extends BaseBoard {
  look = "race";
  scoring = (score) => `${score} left`;
  rows = [[], []]; // each seat's faces, by slot
  held = null; // the viewer's slot that waits for a pile

  template() {
    const [near, far] = this.names.around().map((seat) => seatAt(this, seat));
    return html`
      ${far}
      <div class="middle">
        ${this.pile(0)}
        <button class="button gold call" ?hidden=${this.me === null} ?disabled=${!this.position.legal.includes("flip")}
                @click=${() => this.act("flip")}>Flip!</button>
        ${this.pile(1)}
      </div>
      <p class="prompt">${this.words()}</p>
      ${near}
    `;
  }

  pile(pile) {
    const { view, log } = this.position;
    const [top, count, playable] = [view.tops[pile], view.pile_counts[pile], this.pilesFor(this.held).includes(pile)];
    const beneath = log.flatMap(({ events }) => events.filter((event) => pileOf(event) === pile)).slice(-2, -1);
    return html`
      <div class="pile-area">
        <button class="pick discards ${classMap({ playable })}" aria-label="${PILES[pile]} pile: ${spoken(top)}"
                ?disabled=${!playable} @click=${() => this.drop(pile)}>
          ${heap([...beneath.map(({ card }) => card), top], count)}
        </button>
        <span class="under">${count} in the pile</span>
      </div>
    `;
  }

  show(position, events) {
    const heldFace = this.rows[this.me]?.[this.held];
    const origins = [];
    for (const { type, seat, card: face, pile } of events) {
      const [deck, ...slots] = this.all(`[data-seat="${seat}"] .slot`);
      if (type === "placed") origins[pile] = boxOf(slots[this.vacate(seat, face)]);
      if (type === "laid") origins[seat] = boxOf(deck);
      if (type in BUBBLES) this.plates[seat].say(BUBBLES[type]);
    }
    this.position = position;
    this.rows = position.view.rows.map((row, seat) => inSlots(row, this.rows[seat]));
    if (this.rows[this.me]?.[this.held] !== heldFace || !this.pilesFor(this.held).length) this.held = null;
    for (const card of this.draw()) {
      if (events.length) slideFrom(card, boxOf(card.closest(".seat")?.querySelector(".deck")));
    }
    this.all(".discards").forEach((node, pile) => slideFrom(node.lastElementChild, origins[pile]));
  }

  /** Empties the slot of a card that was played, and gives its number. Of two like cards, the one clicked leaves. */
  vacate(seat, face) {
    const slot = this.rows[seat][this.played] === face ? this.played : this.rows[seat].indexOf(face);
    delete this.rows[seat][slot];
    return slot;
  }

  words() {
    const { legal, over } = this.position;
    if (over) return "The match is over.";
    if (this.me === null) return "";
    if (this.held !== null) return "Which pile?";
    if (legal.includes("flip")) return "The piles match. Call Flip!";
    return legal.length ? "Play one higher or one lower." : `Waiting for ${this.names.object(1 - this.me)}…`;
  }

  action(slot, pile) {
    return `play ${this.rows[this.me]?.[slot]} ${pile}`;
  }

  pilesFor(slot) {
    return [0, 1].filter((pile) => this.position.legal.includes(this.action(slot, pile)));
  }

  /** A second touch of a card that fits both piles takes the left one. */
  pick(slot) {
    const [piles, again] = [this.pilesFor(slot), slot === this.held];
    this.held = piles.length ? slot : null;
    if (!piles.length) shake(this.all(".near .pick")[slot]);
    if (piles.length === 1 || again) this.drop(piles[0]);
    else this.draw();
  }

  drop(pile) {
    if (this.held === null) return;
    this.played = this.held;
    this.act(this.action(this.held, pile));
    this.held = null;
    this.draw();
  }

  press(key) {
    if (/^[1-4]$/.test(key)) this.pick(key - 1);
    else if (key === "arrowleft" || key === "arrowright") this.drop(key === "arrowleft" ? 0 : 1);
    else if (key === "f") this.act("flip");
    else return false;
    return true;
  }
}

setGame(FlipBoard);
