// A seat's name plate, with its clock and its speech bubble.

import { avatar } from "../common/avatar.js";
import { container, html, keyed, nothing, render } from "../common/dom.js";

const HURRY_MS = 15_000;
const BUBBLE_MS = 2500;
const LEFT = { resign: "resigned", forfeit: "forfeited" };

function clock(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const two = (number) => String(number % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  const time = `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(seconds)}`;
  return html`<span class="badge clock ${ms < HURRY_MS ? "hurry" : ""}" role="timer" aria-label="Time left">${time}</span>`;
}

export class NamePlate {
  constructor(names, seat) {
    Object.assign(this, { player: names.players[seat], name: names.subject(seat), node: container("name-plate") });
    this.showClock(null);
  }

  show({ due, left }, ...details) {
    this.node.classList.toggle("due", due);
    this.update({ due, detail: [...details, LEFT[left]].filter(Boolean).join(" · ") });
  }

  /** The log says the same, so a bubble is hidden from screen readers. */
  say(words) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.update({ bubble: null }), BUBBLE_MS);
    this.update({ bubble: keyed(this.timer, html`<span class="badge bubble" aria-hidden="true">${words}</span>`) });
  }

  /** Null while the clock isn't running. */
  showClock(ms) {
    this.update({ ms });
  }

  update(changes) {
    const { player, name, due, detail, ms, bubble } = Object.assign(this, changes);
    // The players of a match from a file may be unknown to this server.
    const href = document.body.matches(".from-file") ? nothing : `/players/${encodeURIComponent(player)}`;
    const content = html`
      <a class="who" href=${href} title=${player}>${avatar(player)}<span>${name}</span></a>
      <span class="detail"><span class="unseen">${due ? "To play. " : ""}</span>${detail}</span>
      ${ms === null ? null : clock(ms)} ${bubble}
    `;
    render(content, this.node);
  }
}
