// What the viewer may do now: the prompt, its buttons, and the questions that a card asks before it is played.
// Every choice is read from the legal actions, so no rule is known here.

import { el, patch } from "../../common/dom.js";
import { capital } from "../story.js";
import { TOWERS, spoken } from "./faces.js";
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

export class Choices {
  constructor(cast, act) {
    Object.assign(this, { cast, act, picked: null, calling: false });
    this.prompt = el("p", { class: "prompt", role: "status" });
    this.buttons = el("div", { class: "row" });
    this.node = el("div", { class: "choices" }, this.prompt, this.buttons);
  }

  get playable() {
    return new Set(cardActions(this.scene.legal).map((words) => words[1]));
  }

  /** The ways to finish the play that has been begun. */
  get ways() {
    return cardActions(this.scene.legal).filter((words) =>
      this.picked.every((word, place) => words[place + 1] === word),
    );
  }

  show(scene) {
    this.scene = scene;
    if (this.picked && !this.ways.length) this.picked = null;
    // A call that is made ready outlasts a turn, but not a hand that grows or is down to one.
    const held = scene.view.hand?.length;
    if (held !== this.held) this.calling = false;
    this.held = held;
    this.prompt.textContent = this.words();
    for (const button of patch(this.buttons, this.offers(), (offer) => this.button(offer))) {
      if (button.dataset.key === "uno") button.setAttribute("aria-pressed", this.calling);
    }
  }

  /** Begin with a face, and ask for colour and towers until one way is left. */
  pick(...words) {
    this.picked = words;
    const [way, another] = this.ways;
    if (!another) this.picked = null;
    if (way && !another) {
      const action = way.join(" ");
      this.act(this.calling && this.scene.legal.includes(`${action} uno`) ? `${action} uno` : action);
    }
    this.show(this.scene);
    if (another) this.buttons.firstChild.focus({ preventScroll: true });
  }

  choose(offer) {
    if (!this.offers().includes(offer)) return false;
    if (offer === "cancel") this.picked = null;
    else if (this.picked && offer.includes(" ")) this.pick(...this.picked, ...offer.split(" ").slice(1));
    else if (offer === "uno" && !this.scene.legal.includes("uno")) this.calling = !this.calling;
    else this.act(offer);
    this.show(this.scene);
    return true;
  }

  offers() {
    const { legal } = this.scene;
    const calls = [
      legal.some((action) => /(^| )uno$/.test(action)) && "uno",
      legal.includes("catch") && "catch",
    ].filter(Boolean);
    if (!this.picked) return [...legal.filter((action) => !/^(play|keep|uno|catch)\b/.test(action)), ...calls];
    const rests = this.ways.map((words) => words.slice(this.picked.length + 1));
    const next = rests.map((rest) => (rest[0] in TOWERS ? `towers ${rest.join(" ")}` : `color ${rest[0]}`));
    return [...new Set(next), "cancel", ...calls];
  }

  button(offer) {
    const [kind, ...rest] = offer.split(" ");
    // Pass takes the place of Draw, where a double click would throw away the chance to play the new card.
    const onclick = ({ detail }) => (offer === "pass" && detail > 1 && this.playable.size) || this.choose(offer);
    const make = (look, attributes, ...face) => el("button", { class: `button ${look}`, ...attributes, onclick }, face);
    if (kind === "color") return make("", {}, colorIcon(rest[0]), capital(rest[0]));
    if (kind === "uno") return make("gold shout", {}, "UNO!");
    if (kind !== "towers") return make(kind === "catch" ? "gold shout" : "", {}, PLAIN[kind] ?? offer);
    const about = rest
      .map((name) => `tower ${TOWERS[name].letter}, which blocks ${TOWERS[name].blocks}`)
      .join(", and ");
    return make("towers", { title: `Take ${about}`, "aria-label": `Take ${about}` }, rest.map(towerIcon));
  }

  words() {
    const { view, toAct, legal, left, over } = this.scene;
    if (over) return "The match is over.";
    if (left[this.cast.me]) return "You have left. A house bot plays on for you.";
    if (legal.includes("uno")) return "One card left. Call UNO before you are caught!";
    if (!toAct.includes(this.cast.me)) {
      if (view.exposed !== null) return `${this.cast.subject(view.exposed)} hasn't called UNO!`;
      return `${this.cast.subject(view.current)} to play`;
    }
    if (this.picked) return this.offers()[0].startsWith("color") ? "Name a colour." : "Choose what to grab.";
    if (view.phase === "color") return "Name a colour.";
    if (view.phase === "keep") return "Instant UNO! Call it, and choose the one card to keep.";
    if (view.phase === "challenge") return `${spoken(view.top)}! Accept it, or challenge it as a bluff?`;
    if (!this.playable.size) return view.phase === "drawn" ? "That one doesn't fit." : "Your turn. Nothing fits.";
    if (view.hand.length === 2 && !this.calling) return "Call UNO, then play your card.";
    return view.phase === "drawn" ? "Play the card that you drew, or pass." : "Your turn.";
  }
}
