// The table of Flip. A card that fits one pile goes there at a touch; one that fits both asks which.

import { el, fill } from "../../common/dom.js";
import { card, spoken } from "../cards/card.js";
import { setGame } from "../game.js";
import { slideFrom, boxOf, shake } from "../motion.js";
import { Row } from "./row.js";

const PILES = ["Left", "Right"];
const BUBBLES = { flip_called: "Flip!", missed: "Too late", row_swapped: "New row" };

class FlipBoard {
  scoring = (score) => `${score} left`;

  constructor(names, act) {
    Object.assign(this, { names, act, me: names.me, held: null });
    this.rows = names.players.map((_, seat) => new Row(names, seat, seat === names.me && this.pick.bind(this)));
    this.plates = this.rows.map((row) => row.plate);
    this.piles = PILES.map((_, pile) => el("button", { class: "pick discards", onclick: () => this.drop(pile) }));
    this.counts = PILES.map(() => el("span", { class: "under" }));
    this.flip = el(
      "button",
      { class: "button gold call", hidden: names.me === null, onclick: () => act("flip") },
      "Flip!",
    );
    this.prompt = el("p", { class: "prompt" });
    const [near, far] = names.around().map((seat) => this.rows[seat].node);
    const [left, right] = this.piles.map((pile, place) => el("div", { class: "pile-area" }, pile, this.counts[place]));
    near.classList.add("near");
    this.node = el(
      "div",
      { class: "board race" },
      far,
      el("div", { class: "middle" }, left, this.flip, right),
      this.prompt,
      near,
    );
  }

  show(position, events) {
    this.position = position;
    const landings = new Map();
    for (const { type, seat, card: face, pile } of events) {
      if (type === "placed") landings.set(pile, boxOf(this.rows[seat].place(face)));
      if (type === "laid") landings.set(seat, boxOf(this.rows[seat].deck));
      if (type in BUBBLES) this.plates[seat].say(BUBBLES[type]);
    }
    const heldFace = this.rows[this.me]?.faces[this.held];
    for (const row of this.rows) {
      const fresh = row.show(position);
      if (events.length) fresh.forEach((node) => slideFrom(node, boxOf(row.deck)));
    }
    if (this.held !== null && (this.rows[this.me].faces[this.held] !== heldFace || !this.pilesFor(this.held).length))
      this.held = null;
    this.piles.forEach((_, pile) => this.showPile(pile, landings.get(pile)));
    this.offer();
  }

  showPile(pile, origin) {
    const [node, top, count] = [this.piles[pile], this.position.view.tops[pile], this.position.view.pile_counts[pile]];
    if (origin || node.lastChild?.getAttribute("face") !== top) {
      fill(node, origin && count > 1 && node.lastChild, card(top));
      node.lastChild.style.rotate = `${((count * 5 + pile * 3) % 11) - 5}deg`;
      slideFrom(node.lastChild, origin);
    }
    node.setAttribute("aria-label", `${PILES[pile]} pile: ${spoken(top)}`);
    this.counts[pile].textContent = `${count} in the pile`;
  }

  offer() {
    const { legal } = this.position;
    this.flip.disabled = !legal.includes("flip");
    this.rows[this.me]?.slots.forEach((node, slot) => {
      node.classList.toggle("playable", this.pilesFor(slot).length > 0);
      node.setAttribute("aria-disabled", !this.pilesFor(slot).length);
      node.setAttribute("aria-pressed", slot === this.held);
      node.toggleAttribute("data-second-click", slot === this.held);
    });
    this.piles.forEach((node, pile) => {
      node.disabled = !(this.held !== null && this.pilesFor(this.held).includes(pile));
      node.classList.toggle("playable", !node.disabled);
    });
    this.prompt.textContent = this.words();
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
    return `play ${this.rows[this.me].faces[slot]} ${pile}`;
  }

  pilesFor(slot) {
    return [0, 1].filter((pile) => this.position.legal.includes(this.action(slot, pile)));
  }

  /** A second touch of a card that fits both piles takes the left one. */
  pick(slot) {
    const [piles, again] = [this.pilesFor(slot), slot === this.held];
    this.held = piles.length ? slot : null;
    if (!piles.length) shake(this.rows[this.me].slots[slot]);
    if (piles.length === 1 || again) this.drop(piles[0]);
    else this.offer();
  }

  drop(pile) {
    if (this.held === null) return;
    this.rows[this.me].played = this.held;
    this.act(this.action(this.held, pile));
    this.held = null;
    this.offer();
  }

  press(key) {
    if (this.me === null) return false;
    if (/^[1-4]$/.test(key)) this.pick(key - 1);
    else if (key === "arrowleft" || key === "arrowright") this.drop(key === "arrowleft" ? 0 : 1);
    else if (key === "f") this.act("flip");
    else return false;
    return true;
  }
}

setGame(FlipBoard);
