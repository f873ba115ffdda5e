// The table of the UNO games. The other seats go clockwise round a horseshoe, from the one that is nearest.

import { el } from "../../common/dom.js";
import { setGame } from "../game.js";
import { arrive, boxOf, callOut, shake, turnOver } from "../motion.js";
import { Choices } from "./choices.js";
import { Middle } from "./middle.js";
import { Seat } from "./seat.js";
import { story } from "./story.js";

const KEYS = { d: "draw", p: "pass", u: "uno", c: "catch", escape: "cancel" };
const DRAW_GAP_MS = 70;

// What a seat is heard to say, by the event's type.
const CALLS = {
  uno_called: () => "UNO!",
  caught: () => "Caught you!",
  challenged: (event) => (event.guilty ? "A bluff!" : "Challenge lost"),
  blocked: () => "Blocked!",
  skipped: () => "Skipped",
  passed: () => "Pass",
  kept: () => "Instant UNO!",
  drew: (event) => event.reason !== "turn" && `+${event.count}`,
};

class UnoBoard {
  scoring = (score) => `${score} pts`;

  constructor(cast, act) {
    this.me = cast.me;
    this.choices = new Choices(cast, act);
    this.middle = new Middle(() => act("draw"));
    this.seats = cast.players.map(
      (_, seat) => new Seat(cast, seat, seat === cast.me ? this.pick.bind(this) : undefined),
    );
    this.plates = this.seats.map((seat) => seat.plate);
    const [near, ...others] = cast.around().map((seat) => this.seats[seat].node);
    const flank = others.length < 3 ? 0 : others.length < 7 ? 1 : 2;
    const side = (name, from, to) => el("div", { class: `flank ${name}` }, others.slice(from, to));
    near.classList.add("near");
    this.node = el(
      "div",
      { class: `board uno ${others.length > 4 ? "crowded" : others.length > 1 ? "several" : "facing"}` },
      el(
        "div",
        { class: "others" },
        side("left", 0, flank),
        side("far", flank, others.length - flank),
        side("right", others.length - flank),
      ),
      this.middle.node,
      this.choices.node,
      near,
    );
  }

  show(scene, events) {
    const played = events.findLast(({ type }) => type === "played");
    const origin = played && boxOf(this.seats[played.seat].place(played.face));
    const towers = events
      .filter(({ type }) => type === "tower_taken")
      .map(({ tower }) => [tower, boxOf(this.tower(tower))]);

    const fresh = this.seats.map((seat) => seat.show(scene));
    this.middle.show(scene, events);
    this.choices.show(scene);
    this.seats[this.me]?.offer(this.choices.playable, scene.toAct.includes(this.me));

    if (events.some(({ type }) => type === "flipped" || type === "round_started")) {
      turnOver([...this.node.querySelectorAll("play-card")]);
    } else {
      arrive(this.middle.top, origin);
      const pile = boxOf(this.middle.drawPile);
      for (const { seat } of events.filter(({ type }) => type === "drew")) {
        fresh[seat].splice(0).forEach((node, place) => arrive(node, pile, place * DRAW_GAP_MS));
      }
    }
    for (const [tower, box] of towers) arrive(this.tower(tower), box);
    this.call(events);
  }

  tower(name) {
    return this.node.querySelector(`[data-tower=${name}]`);
  }

  call(events) {
    const said = new Map();
    for (const event of events) {
      const words = CALLS[event.type]?.(event);
      if (words) said.set(event.seat, [...(said.get(event.seat) ?? []), words].slice(0, 2));
    }
    for (const [seat, words] of said) callOut(this.seats[seat].head, words.join(" "));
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

  tooLate() {
    callOut(this.seats[this.me].head, "Too late");
  }
}

setGame(UnoBoard, story);
