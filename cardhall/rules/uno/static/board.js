// The table of the UNO games. The other seats go clockwise round a horseshoe, from the one that is nearest.

import { el } from "../../common/dom.js";
import { setGame } from "../game.js";
import { slideFrom, boxOf, shake, turnOver } from "../motion.js";
import { Choices } from "./choices.js";
import { readUno } from "./faces.js";
import { Middle } from "./middle.js";
import { recap } from "./recap.js";
import { atRoundEnd } from "./round_end.js";
import { Seat } from "./seat.js";
import { colorIcon } from "./shapes.js";

const KEYS = { d: "draw", p: "pass", u: "uno", c: "catch", escape: "cancel" };
const DRAW_GAP_MS = 70;

const drawnBy = (seat, events) =>
  events.reduce((sum, event) => sum + (event.type === "drew" && event.seat === seat ? event.count : 0), 0);

// The speech bubble at a seat, by the event's type.
const BUBBLES = {
  uno_called: () => "UNO!",
  caught: () => "Caught you!",
  challenged: (event) => (event.guilty ? "A bluff!" : "Challenge lost"),
  blocked: () => "Blocked!",
  skipped: () => "Skipped",
  passed: () => "Pass",
  kept: () => "Instant UNO!",
  jumped_in: () => "Jump in!",
  hands_swapped: () => "Swap!",
  drew: ({ reason, seat }, events) => reason !== "turn" && `+${drawnBy(seat, events)}`,
};

class UnoBoard {
  static atRoundEnd = atRoundEnd;

  scoring = (score) => `${score} pts`;

  constructor(names, act, hold) {
    Object.assign(this, { names, me: names.me });
    this.recap = el("p", { class: "recap", "aria-hidden": "true" });
    this.choices = new Choices(names, act, hold);
    this.middle = new Middle(() => act("draw"));
    this.seats = names.players.map(
      (_, seat) => new Seat(names, seat, seat === names.me ? this.pick.bind(this) : undefined),
    );
    this.plates = this.seats.map((seat) => seat.plate);
    const [near, ...others] = names.around().map((seat) => this.seats[seat].node);
    const edge = others.length < 3 ? 0 : others.length < 7 ? 1 : 2;
    const side = (name, from, to) => el("div", { class: `edge ${name}` }, others.slice(from, to));
    near.classList.add("near");
    this.node = el(
      "div",
      { class: `board uno ${others.length > 4 ? "crowded" : others.length > 1 ? "several" : "facing"}` },
      el(
        "div",
        { class: "others" },
        side("left", 0, edge),
        side("far", edge, others.length - edge),
        side("right", others.length - edge),
      ),
      el("div", { class: "centre" }, this.middle.node, this.recap),
      this.choices.node,
      near,
    );
  }

  show(position, events) {
    const played = events.findLast(({ type }) => type === "played");
    const origin = played && boxOf(this.seats[played.seat].place(played.face));
    const towers = events
      .filter(({ type }) => type === "tower_taken")
      .map(({ tower }) => [tower, boxOf(this.tower(tower))]);

    const fresh = this.seats.map((seat) => seat.show(position));
    this.middle.show(position, events);
    this.choices.show(position);
    this.recap.textContent = recap(position.log, this.me, this.seats.length);
    this.seats[this.me]?.offer(this.choices.playable, position.toAct.includes(this.me));

    if (events.some(({ type }) => type === "flipped" || type === "round_started")) {
      turnOver([...this.node.querySelectorAll("play-card")]);
    } else {
      if (events.some(({ type }) => type.startsWith("hands_"))) turnOver(fresh.flat());
      slideFrom(this.middle.top, origin);
      const pile = boxOf(this.middle.drawPile);
      for (const { seat } of events.filter(({ type }) => type === "drew")) {
        fresh[seat].splice(0).forEach((node, place) => slideFrom(node, pile, place * DRAW_GAP_MS));
      }
    }
    for (const [tower, box] of towers) slideFrom(this.tower(tower), box);
    this.showBubbles(events);
  }

  tower(name) {
    return this.node.querySelector(`[data-tower=${name}]`);
  }

  showBubbles(events) {
    const said = new Map();
    for (const event of events) {
      const words = BUBBLES[event.type]?.(event, events);
      if (words) said.set(event.seat, [...(said.get(event.seat) ?? []), words].slice(0, 2));
    }
    for (const [seat, words] of said) this.plates[seat].say(words.join(" "));
  }

  pick(face, node) {
    if (this.choices.playable.has(face)) this.choices.pick(face);
    else shake(node);
  }

  press(key) {
    if (this.me === null) return false;
    if (key in KEYS) return this.choices.choose(KEYS[key]);
    const step = { arrowleft: -1, arrowright: 1 }[key];
    const stops = [
      ...this.node.querySelectorAll(this.choices.picked ? ".choices button" : ".near .playable, .choices button"),
    ];
    if (!step || !stops.length) return false;
    const here = stops.indexOf(document.activeElement);
    const firstCard = stops.find((node) => node.matches(".playable")) ?? stops[0];
    (here < 0 ? firstCard : stops.at((here + step) % stops.length)).focus();
    return true;
  }
}

setGame(UnoBoard, {
  icon(events) {
    const played = events.find(({ type }) => type === "played");
    const color = played && readUno(played.face).color;
    return color && colorIcon(color);
  },
  roundEnd: (events) => events.findLast(({ type }) => type === "round_ended"),
});
