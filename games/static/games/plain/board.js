// The board of a game that has none of its own: the view as a list, and a button for each legal action.

import { html, repeat } from "../../common/dom.js";
import { BaseBoard } from "../base_board.js";
import { setGame } from "../game.js";
import { capital } from "../text.js";

const label = (name) => capital(name.replaceAll("_", " "));

function written(value) {
  if (value === null || value.length === 0) return "none";
  if (Array.isArray(value)) return value.map((item) => (Array.isArray(item) ? `(${written(item)})` : written(item))).join(", ");
  if (typeof value !== "object") return String(value);
  return Object.entries(value)
    .map(([name, item]) => `${name}: ${written(item)}`)
    .join(", ");
}

class PlainBoard extends BaseBoard {
  look = "plain";
  scoring = String;

  show(position) {
    this.draw(position);
  }

  template() {
    const { view, hands, toAct, legal, over } = this.position;
    const shown = Object.entries(view).filter(([name, value]) => value !== null && name !== "hands");
    const waitedFor = toAct.map((seat) => this.names.object(seat)).join(", ");
    const prompt = over ? "The match is over." : toAct.includes(this.me) ? "Your turn." : `Waiting for ${waitedFor}…`;
    const button = (action) => html`<button class="button" @click=${() => this.act(action)}>${action}</button>`;
    return html`
      <div class="row">${hands.map((hand, seat) => this.plate(seat, seat !== this.me && hand && written(hand)))}</div>
      <dl class="facts">${shown.map(([name, value]) => html`<dt>${label(name)}</dt><dd>${written(value)}</dd>`)}</dl>
      <p class="prompt" role="status">${prompt}</p>
      <div class="row actions">${repeat(legal, String, button)}</div>
    `;
  }
}

setGame(PlainBoard);
