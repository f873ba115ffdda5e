// One seat of Flip: its deck, and its row of four.

import { el, fill } from "../../common/dom.js";
import { card } from "../cards/card.js";
import { NamePlate } from "../name_plate.js";

const SLOTS = [0, 1, 2, 3];

export class Row {
  /** With `pick`, each slot is a button that calls it with its number. */
  constructor(names, seat, pick) {
    Object.assign(this, { seat, plate: new NamePlate(names, seat), faces: SLOTS.map(() => null) });
    this.slots = SLOTS.map((slot) =>
      pick
        ? el("button", { class: "slot pick", "data-hotkey": slot + 1, onclick: () => pick(slot) })
        : el("div", { class: "slot" }),
    );
    this.deck = el("div", { class: "slot deck", "aria-hidden": "true" });
    this.node = el(
      "div",
      { class: "seat", "data-seat": seat },
      this.plate.node,
      el("div", { class: "cards" }, this.deck, this.slots),
    );
  }

  /** A card keeps its slot until it is played, so that it doesn't move from under a finger. Gives the new cards. */
  show({ view, toAct, left }) {
    const [row, inDeck] = [view.rows[this.seat], view.deck_counts[this.seat]];
    const unplaced = [...row];
    const take = (face) => (unplaced.includes(face) ? unplaced.splice(unplaced.indexOf(face), 1)[0] : null);
    // Of two like cards, it is the one that was clicked that leaves.
    const kept = [];
    for (const slot of [...SLOTS.filter((each) => each !== this.played), this.played])
      kept[slot] = take(this.faces[slot]);
    this.faces = SLOTS.map((slot) => kept[slot] ?? unplaced.shift() ?? null);

    this.plate.show({ due: toAct.includes(this.seat), left: left[this.seat] }, `${inDeck + row.length} to go`);
    fill(this.deck, inDeck > 0 && [card(), el("span", { class: "badge" }, String(inDeck))]);
    const changed = SLOTS.filter((slot) => !kept[slot]);
    for (const slot of changed) {
      const face = this.faces[slot];
      fill(this.slots[slot], face ? card(face) : el("span", { class: "unseen" }, "Empty"));
    }
    return changed.map((slot) => this.slots[slot].querySelector("play-card"));
  }

  place(face) {
    return this.slots[this.faces[this.played] === face ? this.played : this.faces.indexOf(face)];
  }
}
