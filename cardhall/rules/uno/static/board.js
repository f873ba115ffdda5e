// The table of the UNO games. The other seats go clockwise round a horseshoe, from the one that is nearest.

import { html } from "../../common/dom.js";
import { BaseBoard } from "../base_board.js";
import { setGame } from "../game.js";
import { slideFrom, boxOf, shake, turnOver } from "../motion.js";
import { Choices } from "./choices.js";
import { readUno } from "./faces.js";
import { middle } from "./middle.js";
import { recap } from "./recap.js";
import { atRoundEnd } from "./round_end.js";
import { seatAt } from "./seat.js";
import { colorIcon } from "./shapes.js";

const KEYS = { d: "draw", p: "pass", u: "uno", c: "catch", escape: "cancel" };
const DRAW_GAP_MS = 70;

const handOf = (seat) => `[data-seat="${seat}"] .fan:not(.backs) play-card`;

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

class UnoBoard extends BaseBoard {
  static atRoundEnd = atRoundEnd;

  scoring = (score) => `${score} pts`;

  constructor(names, act, hold) {
    super(names, act);
    this.look = `uno ${names.players.length > 5 ? "crowded" : names.players.length > 2 ? "several" : "facing"}`;
    this.choices = new Choices(this, hold);
  }

  template() {
    const [near, ...others] = this.names.around().map((seat) => seatAt(this, seat));
    const edge = others.length < 3 ? 0 : others.length < 7 ? 1 : 2;
    return html`
      <div class="others">
        <div class="edge left">${others.slice(0, edge)}</div>
        <div class="edge far">${others.slice(edge, others.length - edge)}</div>
        <div class="edge right">${others.slice(others.length - edge)}</div>
      </div>
      <div class="centre">
        ${middle(this)}
        <p class="recap" aria-hidden="true">${recap(this.position.log, this.me, this.plates.length)}</p>
      </div>
      ${this.choices.template()} ${near}
    `;
  }

  show(position, events) {
    const eventsOf = (...types) => events.filter(({ type }) => types.includes(type));
    const tower = (name) => this.all(`[data-tower=${name}]`)[0];
    const [played] = eventsOf("played").slice(-1);
    const hand = played ? this.all(handOf(played.seat)) : [];
    const origin = boxOf(hand.find((card) => card.getAttribute("face") === played.face) ?? hand.at(-1));
    const towers = eventsOf("tower_taken").map((taken) => [taken.tower, boxOf(tower(taken.tower))]);

    this.choices.follow(position);
    const fresh = this.draw(position);

    if (eventsOf("flipped", "round_started").length) {
      turnOver(this.all("play-card"));
    } else {
      if (eventsOf("hands_swapped", "hands_passed").length) turnOver(fresh.filter((card) => card.closest(".seat")));
      slideFrom(this.all(".discards play-card").at(-1), origin);
      const pile = boxOf(this.all(".draw-pile")[0]);
      for (const seat of new Set(eventsOf("drew").map((drew) => drew.seat))) {
        fresh.filter((card) => card.matches(handOf(seat))).forEach((card, place) => slideFrom(card, pile, place * DRAW_GAP_MS));
      }
    }
    for (const [name, box] of towers) slideFrom(tower(name), box);
    this.plates.forEach((plate, seat) => {
      const said = events.map((event) => event.seat === seat && BUBBLES[event.type]?.(event, events)).filter(Boolean);
      if (said.length) plate.say(said.slice(0, 2).join(" "));
    });
  }

  press(key) {
    if (key in KEYS) return this.choices.choose(KEYS[key]);
    const step = { arrowleft: -1, arrowright: 1 }[key];
    const stops = this.all(this.choices.picked ? ".choices button" : ".near .playable, .choices button");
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
