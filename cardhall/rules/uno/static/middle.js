// The middle of an UNO table: the two piles, the colour in force, the direction, and the towers that no one holds.

import { el, fill } from "../../common/dom.js";
import { card } from "../cards/card.js";
import { capital } from "../text.js";
import { spoken } from "./faces.js";
import { colorIcon } from "./shapes.js";
import { towersOf } from "./seat.js";

const DISCARDS_SHOWN = 3;

export class Middle {
  constructor(draw) {
    this.drawPile = el("button", { class: "pick draw-pile", onclick: draw });
    this.drawCount = el("span", { class: "under" });
    this.discards = el("div", { class: "discards" });
    this.color = el("span", { class: "badge under in-force" });
    this.direction = el("span", { class: "direction", role: "img" });
    this.round = el("span", { class: "under" });
    this.towers = el("span", { class: "towers" });
    this.owed = el("span", { class: "badge owed", hidden: true });
    const area = (...parts) => el("div", { class: "pile-area" }, parts);
    this.node = el(
      "div",
      { class: "middle" },
      area(this.drawPile, this.drawCount),
      area(this.discards, this.color, this.owed),
      area(this.direction, this.round, this.towers),
    );
  }

  get top() {
    return this.discards.lastChild;
  }

  show({ view, legal }, events) {
    const back = `${view.side} ${view.draw_back}`;
    if (back !== this.back) fill(this.drawPile, card(view.draw_back, view.side === "dark" ? "light" : "dark"));
    this.back = back;
    this.drawPile.disabled = !legal.includes("draw");
    this.drawPile.classList.toggle(
      "playable",
      legal.includes("draw") && !legal.some((action) => action.startsWith("play")),
    );
    this.drawPile.classList.toggle("bare", view.draw_count === 0);
    this.drawPile.setAttribute(
      "aria-label",
      `The draw pile${view.draw_back ? `, with ${spoken(view.draw_back)} on its back` : ""}`,
    );
    this.drawCount.textContent = `${view.draw_count} to draw`;
    this.showDiscards(view, events);
    fill(this.owed, `+${view.pending}`, el("small", {}, "owed")).hidden = !view.pending;
    fill(this.color, view.color ? [colorIcon(view.color), capital(view.color)] : "No colour yet");
    this.direction.classList.toggle("backward", view.direction < 0);
    this.direction.setAttribute("aria-label", `Play goes ${view.direction < 0 ? "anticlockwise" : "clockwise"}`);
    fill(this.round, `Round ${view.round}`, view.side && el("span", {}, `${capital(view.side)} side`));
    fill(this.towers, towersOf(view, null));
  }

  /** A view has only the top card. The last few that this page saw played stay beneath it, at an angle. */
  showDiscards(view, events) {
    const has = (...types) => events.some(({ type }) => types.includes(type));
    const state = `${view.round} ${view.side} ${view.top}`;
    const covered = has("played") && !has("flipped", "round_started");
    if (!covered && state === this.state) return;
    this.state = state;
    if (!covered) fill(this.discards);
    this.top?.setAttribute("aria-hidden", "true");
    this.discards.append(card(view.top, view.side));
    this.top.style.rotate = `${((view.discard_count * 7) % 17) - 8}deg`;
    if (this.discards.children.length > DISCARDS_SHOWN) this.discards.firstChild.remove();
  }
}
