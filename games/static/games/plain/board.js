// The board of a game that has none of its own: the view as a list, and a button for each legal action.

import { el, fill, patch } from "../../common/dom.js";
import { setGame } from "../game.js";
import { NamePlate } from "../name_plate.js";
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

class PlainBoard {
  scoring = String;

  constructor(names, act) {
    Object.assign(this, { names, act });
    this.plates = names.players.map((_, seat) => new NamePlate(names, seat));
    this.fields = el("dl", { class: "view-fields" });
    this.prompt = el("p", { class: "prompt", role: "status" });
    this.buttons = el("div", { class: "row actions" });
    const seats = el("div", { class: "row" }, this.plates.map((plate) => plate.node));
    this.node = el("div", { class: "board plain" }, seats, this.fields, this.prompt, this.buttons);
  }

  show({ view, hands, toAct, legal, left, over }) {
    const { me } = this.names;
    this.plates.forEach((plate, seat) =>
      plate.show({ due: toAct.includes(seat), left: left[seat] }, seat !== me && hands[seat] && written(hands[seat])),
    );
    const shown = Object.entries(view).filter(([name, value]) => value !== null && name !== "hands");
    fill(
      this.fields,
      shown.map(([name, value]) => [el("dt", {}, label(name)), el("dd", {}, written(value))]),
    );
    const waitedFor = toAct.map((seat) => this.names.object(seat)).join(", ");
    this.prompt.textContent = over ? "The match is over." : toAct.includes(me) ? "Your turn." : `Waiting for ${waitedFor}…`;
    const button = (action) => el("button", { class: "button", onclick: () => this.act(action) }, action);
    patch(this.buttons, legal, button);
  }

  press() {
    return false;
  }
}

setGame(PlainBoard);
