// What the viewer may do now: the prompt, its buttons, and the questions that a card asks before it is played.
// Every choice is read from the legal actions, so no rule is known here.

import { el, patch } from "../../common/dom.js";
import { capital, counted } from "../text.js";
import { TOWERS } from "./faces.js";
import { prompt } from "./prompt.js";
import { colorIcon, towerIcon } from "./shapes.js";

const PLAIN = {
  draw: "Draw a card",
  pass: "Pass",
  accept: "Accept",
  challenge: "Challenge",
  catch: "Catch!",
  cancel: "Back",
};

/** `play wild-grab red o` as its words, for each action that puts down or keeps a card. */
const cardActions = (legal) =>
  legal.filter((action) => /^(play|keep) /.test(action) && !action.endsWith(" uno")).map((action) => action.split(" "));

/** The offer for the words of a play that are still to be chosen. */
function nextChoice(words) {
  if (words[0] in TOWERS) return `towers ${words.join(" ")}`;
  return /^\d+$/.test(words[0]) ? `seat ${words[0]}` : `color ${words[0]}`;
}

export class Choices {
  constructor(names, act, hold) {
    Object.assign(this, { names, act, hold, picked: null, calling: false });
    this.prompt = el("p", { class: "prompt", role: "status" });
    this.buttons = el("div", { class: "row" });
    this.node = el("div", { class: "row choices" }, this.prompt, this.buttons);
  }

  get playable() {
    return new Set(cardActions(this.position.legal).map((words) => words[1]));
  }

  /** The ways to finish the play that has been begun. */
  get ways() {
    return cardActions(this.position.legal).filter((words) =>
      this.picked.every((word, place) => words[place + 1] === word),
    );
  }

  show(position) {
    this.position = position;
    if (this.picked && !this.ways.length) this.picked = null;
    // "UNO!" stays pressed from turn to turn, until the size of the hand changes.
    const held = position.view.hand?.length;
    if (held !== this.held) this.calling = false;
    this.held = held;
    this.prompt.textContent = prompt(position, this.names, this);
    for (const button of patch(this.buttons, this.offers(), (offer) => this.button(offer))) {
      const offer = button.dataset.key;
      if (offer === "uno") button.setAttribute("aria-pressed", this.calling);
      else if (!/^(color|towers) /.test(offer)) button.textContent = this.label(offer);
      // After a draw that can't be played, a second click in the same place may as well pass.
      button.toggleAttribute("data-second-click", offer === "pass" && !this.playable.size);
    }
  }

  /** Begin with a face, and ask for colour, towers or a seat until one way is left. */
  pick(...words) {
    this.picked = words;
    const [way, another] = this.ways;
    if (!another) this.picked = null;
    if (way && !another) {
      const action = way.join(" ");
      this.act(this.calling && this.position.legal.includes(`${action} uno`) ? `${action} uno` : action);
    }
    this.show(this.position);
    if (!another) return;
    this.buttons.firstChild.focus({ preventScroll: true });
    this.holdIfJumping();
  }

  /** A jump-in that takes a second press can't be finished in the usual pause. */
  holdIfJumping() {
    if (!this.position.toAct.includes(this.names.me)) this.hold();
  }

  choose(offer) {
    if (!this.offers().includes(offer)) return false;
    if (offer === "cancel") this.picked = null;
    else if (this.picked && offer.includes(" ")) this.pick(...this.picked, ...offer.split(" ").slice(1));
    else if (offer === "uno" && !this.position.legal.includes("uno")) this.calling = !this.calling;
    else this.act(offer);
    if (offer === "uno" && this.calling) this.holdIfJumping();
    this.show(this.position);
    return true;
  }

  offers() {
    const { legal } = this.position;
    const calls = [
      legal.some((action) => /(^| )uno$/.test(action)) && "uno",
      legal.includes("catch") && "catch",
    ].filter(Boolean);
    if (!this.picked) return [...legal.filter((action) => !/^(play|keep|uno|catch)\b/.test(action)), ...calls];
    const rests = this.ways.map((words) => words.slice(this.picked.length + 1));
    return [...new Set(rests.map(nextChoice)), "cancel", ...calls];
  }

  button(offer) {
    const [kind, ...rest] = offer.split(" ");
    const onclick = () => this.choose(offer);
    const make = (look, attributes, ...face) => el("button", { class: `button ${look}`, ...attributes, onclick }, face);
    if (kind === "color") return make("color-choice", {}, colorIcon(rest[0]), capital(rest[0]));
    if (kind === "uno") return make("gold call", {}, "UNO!");
    if (kind !== "towers") return make(kind === "catch" ? "gold call" : "", {});
    const about = rest.map((name) => `tower ${TOWERS[name].letter}, which blocks ${TOWERS[name].blocks}`);
    const lines = rest.map((name) => el("span", {}, towerIcon(name), `Blocks ${TOWERS[name].blocks}`));
    return make("tower-choice", { "aria-label": `Take ${about.join(", and ")}` }, lines);
  }

  label(offer) {
    const { view, options } = this.position;
    const [kind, seat] = offer.split(" ");
    if (kind === "seat") return `${this.names.subject(Number(seat))} · ${counted(view.counts[seat], "card")}`;
    if (kind === "accept" && view.pending) return `Take ${counted(view.pending, "card")}`;
    if (kind === "draw" && options.draw_until_playable) return "Draw until one fits";
    return PLAIN[kind] ?? offer;
  }
}
