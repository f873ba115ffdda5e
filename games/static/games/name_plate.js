// A seat's name plate, with its clock and its speech bubble.

import { avatar } from "../common/avatar.js";
import { el, fill } from "../common/dom.js";

const HURRY_MS = 15_000;
const BUBBLE_MS = 2500;
const LEFT = { resign: "resigned", forfeit: "forfeited" };

export class NamePlate {
  constructor(names, seat) {
    const player = names.players[seat];
    // The players of a match from a file may be unknown to this server.
    const href = !document.body.matches(".from-file") && `/players/${encodeURIComponent(player)}`;
    const link = { class: "who", href, title: player };
    this.detail = el("span", { class: "detail" });
    this.clock = el("span", { class: "badge clock", role: "timer", "aria-label": "Time left", hidden: true });
    this.node = el(
      "div",
      { class: "name-plate" },
      el("a", link, avatar(player), el("span", {}, names.subject(seat))),
      this.detail,
      this.clock,
    );
  }

  show({ due, left }, ...details) {
    this.node.classList.toggle("due", due);
    fill(
      this.detail,
      due && el("span", { class: "unseen" }, "To play. "),
      [...details, LEFT[left]].filter(Boolean).join(" · "),
    );
  }

  /** The log says the same, so a bubble is hidden from screen readers. */
  say(words) {
    this.node.querySelector(".bubble")?.remove();
    const bubble = this.node.appendChild(el("span", { class: "badge bubble", "aria-hidden": "true" }, words));
    setTimeout(() => bubble.remove(), BUBBLE_MS);
  }

  /** Null while the clock isn't running. */
  showClock(ms) {
    this.clock.hidden = ms === null;
    if (ms === null) return;
    const seconds = Math.max(0, Math.ceil(ms / 1000));
    const two = (number) => String(number % 60).padStart(2, "0");
    const minutes = Math.floor(seconds / 60);
    this.clock.textContent = `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(seconds)}`;
    this.clock.classList.toggle("hurry", ms < HURRY_MS);
  }
}
