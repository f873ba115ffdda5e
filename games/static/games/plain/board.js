// The board of a game that has none of its own: the view as a list, and a button for each legal action.

import { el, fill, patch } from "../../common/dom.js";
import { setGame } from "../game.js";
import { callOut } from "../motion.js";
import { Plate } from "../plate.js";
import { capital } from "../story.js";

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

  constructor(cast, act) {
    Object.assign(this, { cast, act });
    this.plates = cast.players.map((_, seat) => new Plate(cast, seat));
    this.heads = this.plates.map((plate) => el("div", { class: "seat-head" }, plate.node));
    this.fields = el("dl", { class: "view-fields" });
    this.prompt = el("p", { class: "prompt", role: "status" });
    this.buttons = el("div", { class: "row actions" });
    const seats = el("div", { class: "row" }, this.heads);
    this.node = el("div", { class: "board plain" }, seats, this.fields, this.prompt, this.buttons);
  }

  show({ view, hands, toAct, legal, left, over }) {
    const { me } = this.cast;
    this.plates.forEach((plate, seat) =>
      plate.show({ due: toAct.includes(seat), left: left[seat] }, seat !== me && hands[seat] && written(hands[seat])),
    );
    const shown = Object.entries(view).filter(([, value]) => value !== null);
    fill(
      this.fields,
      shown.map(([name, value]) => [el("dt", {}, label(name)), el("dd", {}, written(value))]),
    );
    const waitedFor = toAct.map((seat) => this.cast.object(seat)).join(", ");
    this.prompt.textContent = over ? "The match is over." : toAct.includes(me) ? "Your turn." : `Waiting for ${waitedFor}…`;
    // The second click of a double click would land on whichever button took the first one's place.
    const button = (action) =>
      el("button", { class: "button", onclick: ({ detail }) => detail > 1 || this.act(action) }, action);
    patch(this.buttons, legal, button);
  }

  press() {
    return false;
  }

  tooLate() {
    callOut(this.heads[this.cast.me], "Too late");
  }
}

setGame(PlainBoard, {
  sentences: (events, cast, { seat, action }) => [
    seat === null ? "The cards were dealt." : `${cast.subject(seat)}: ${action ?? "a hidden move"}.`,
  ],
});
