// What the viewer may do now: the prompt, its buttons, and the questions that a card asks before it is played.
// Every choice is read from the legal actions, so no rule is known here.

import { html, nothing, repeat } from "../../common/dom.js";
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
  uno: "UNO!",
};
const LOOKS = { color: "color-choice", towers: "tower-choice", uno: "gold call", catch: "gold call" };

/** `play wild-grab red o` as its words, for each action that puts down or keeps a card. */
const cardActions = (legal) =>
  legal.filter((action) => /^(play|keep) /.test(action) && !action.endsWith(" uno")).map((action) => action.split(" "));

/** The offer for the words of a play that are still to be chosen. */
function nextChoice(words) {
  if (words[0] in TOWERS) return `towers ${words.join(" ")}`;
  return /^\d+$/.test(words[0]) ? `seat ${words[0]}` : `color ${words[0]}`;
}

function towerLine(name) {
  const { letter, blocks } = TOWERS[name];
  return html`<span><span class="unseen">Take tower ${letter}: </span>${towerIcon(name)}Blocks ${blocks}</span>`;
}

export class Choices {
  constructor(board, hold) {
    Object.assign(this, { board, hold, picked: null, calling: false });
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

  follow(position) {
    // "UNO!" stays pressed from turn to turn, until the size of the hand changes.
    if (position.view.hand?.length !== this.position?.view.hand?.length) this.calling = false;
    this.position = position;
    if (this.picked && !this.ways.length) this.picked = null;
  }

  /** Begin with a face, and ask for colour, towers or a seat until one way is left. */
  pick(...words) {
    this.picked = words;
    const [way, another] = this.ways;
    if (!another) this.picked = null;
    if (way && !another) {
      const action = way.join(" ");
      this.board.act(this.calling && this.position.legal.includes(`${action} uno`) ? `${action} uno` : action);
    }
    this.board.draw();
    if (!another) return;
    this.board.all(".choices button")[0].focus({ preventScroll: true });
    this.holdIfJumping();
  }

  /** A jump-in that takes a second press can't be finished in the usual pause. */
  holdIfJumping() {
    if (!this.position.toAct.includes(this.board.me)) this.hold();
  }

  choose(offer) {
    if (!this.offers().includes(offer)) return false;
    if (offer === "cancel") this.picked = null;
    else if (this.picked && offer.includes(" ")) this.pick(...this.picked, ...offer.split(" ").slice(1));
    else if (offer === "uno" && !this.position.legal.includes("uno")) this.calling = !this.calling;
    else this.board.act(offer);
    if (offer === "uno" && this.calling) this.holdIfJumping();
    this.board.draw();
    return true;
  }

  offers() {
    const { legal } = this.position;
    const calls = ["uno", "catch"].filter((call) => legal.some((action) => action.split(" ").at(-1) === call));
    if (!this.picked) return [...legal.filter((action) => !/^(play|keep|uno|catch)\b/.test(action)), ...calls];
    const rests = this.ways.map((words) => words.slice(this.picked.length + 1));
    return [...new Set(rests.map(nextChoice)), "cancel", ...calls];
  }

  template() {
    return html`
      <div class="row choices">
        <p class="prompt" role="status">${prompt(this.position, this.board.names, this)}</p>
        <div class="row">${repeat(this.offers(), String, (offer) => this.button(offer))}</div>
      </div>
    `;
  }

  button(offer) {
    const [kind, ...rest] = offer.split(" ");
    // After a draw that can't be played, a second click in the same place may as well pass.
    const secondClick = kind === "pass" && !this.playable.size;
    return html`
      <button class="button ${LOOKS[kind]}" aria-pressed=${kind === "uno" ? this.calling : nothing} data-key=${offer}
              ?data-second-click=${secondClick} @click=${() => this.choose(offer)}>${this.label(kind, rest) ?? offer}</button>
    `;
  }

  label(kind, rest) {
    const { view, options } = this.position;
    if (kind === "color") return [colorIcon(rest[0]), capital(rest[0])];
    if (kind === "towers") return rest.map(towerLine);
    if (kind === "seat") return `${this.board.names.subject(Number(rest[0]))} · ${counted(view.counts[rest[0]], "card")}`;
    if (kind === "accept" && view.pending) return `Take ${counted(view.pending, "card")}`;
    if (kind === "draw" && options.draw_until_playable) return "Draw until one fits";
    return PLAIN[kind];
  }
}
