// The review beside a replay: the graph, the worst decisions, and trying one of them again.

import { html, nothing, part, render } from "../../common/dom.js";
import { fetchFrom, source } from "../positions.js";
import { capital, counted } from "../text.js";
import { chanceAt, plot } from "./graph.js";
import { actionWords, cost, percent, playAndLuck } from "./words.js";

const WORST = 5;
const POLL_MS = 700;

const button = (label, press, look = "") => html`<button class="button small ${look}" @click=${press}>${label}</button>`;
const showBody = (content) => render(content, part("review-body"));
const progress = ({ done, total }) => html`
  <progress aria-label="Progress of the review" max=${total} value=${done || nothing}></progress>
  <p class="hint">${done ? `Judged ${done} of ${total} moves…` : "Waiting for a judge…"}</p>
`;

export class ReviewPanel {
  /**
   * `replay` has `side()`, `goTo(move)`, `ask(seat, move, legal, answer)`, which hands that seat's choice to the
   * viewer, and `changed()`, for when the address should follow `seat`. That is null until the review is opened.
   */
  constructor(match, names, replay) {
    Object.assign(this, { match, names, replay, seat: null, move: 0, lastMove: match.seq - 1 });
    part("review-seat").append(...names.labels.map((label, seat) => new Option(label, seat)));
    part("review-seat").addEventListener("change", ({ target }) => this.showSeat(Number(target.value)));
    part("open-review").addEventListener("click", () => this.open(this.seat ?? replay.side(), true));
    part("open-review").hidden = false; // only now would a press do anything
  }

  async open(seat, focus = false) {
    part("open-review").hidden = true;
    part("review").hidden = false;
    if (focus) part("review").focus();
    this.showSeat(seat);
    try {
      this.review = await this.fetch();
    } catch (error) {
      part("open-review").hidden = false;
      return showBody(html`<p class="notice error" role="alert">${error.message}</p>`);
    }
    this.mistakes = new Map(this.review.decisions.filter(({ kind }) => kind).map((each) => [each.move, each]));
    document.body.classList.add("reviewing");
    this.showSeat(this.seat);
  }

  async fetch() {
    showBody(progress({}));
    for (;;) {
      const response = await fetchFrom(source.review).catch(() => null);
      const body = await response?.json().catch(() => null);
      if (!body || !response.ok) throw new Error(body?.detail ?? "The review didn't load. Press Review to try again.");
      if (response.status === 200) return body;
      showBody(progress(body));
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  showSeat(seat) {
    this.seat = part("review-seat").value = seat;
    this.replay.changed();
    if (!this.review) return;
    const own = [...this.mistakes.values()].filter((mistake) => mistake.seat === seat);
    const worst = own.sort((one, other) => other.loss - one.loss).slice(0, WORST);
    const count = `${own.length || "No"} clear ${own.length > 1 ? "mistakes" : "mistake"}`;
    render([plot(this.review, seat, this.lastMove), worst.map(this.mark, this).reverse()], part("graph"));
    showBody(html`
      <p id="play-and-luck">${playAndLuck(this.review, seat, this.names.labels[seat])}</p>
      <h3>${count} in ${counted(this.review.seats[seat].decisions, "decision")}</h3>
      <ol class="mistakes" ?hidden=${!worst.length}>${worst.map(this.item, this)}</ol>
      <p class="hint">The graph knows every hand, but a move is judged only by what its player could know.</p>
      ${this.review.caveats.map((caveat) => html`<p class="hint">${caveat}</p>`)}
    `);
    if (!this.trying) this.showMove(this.move);
  }

  mark({ seat, move }, place) {
    const at = `left: ${(100 * (move - 1)) / this.lastMove}%; top: ${100 * (1 - chanceAt(this.review, seat, move - 1))}%`;
    return html`<span class="rank mark" .style=${at} @click=${() => this.replay.goTo(move - 1)}>${place + 1}</span>`;
  }

  item(mistake, place) {
    return html`
      <li>
        <b><span class="rank mark">${place + 1}</span>${capital(mistake.kind)}, costing ${cost(mistake.loss)}</b>
        <p>${this.advice(mistake)}</p>
        <div class="row">
          ${button(`Show move ${mistake.move}`, () => (this.replay.goTo(mistake.move - 1), this.reveal()))}
          ${button("Try it again", () => this.tryAgain(mistake), "primary")}
        </div>
      </li>
    `;
  }

  say(action) {
    return actionWords(action, this.names, "pace" in this.match.options);
  }

  advice({ played, best, reason }) {
    return `It was better to ${this.say(best)} than to ${this.say(played)}. ${reason}`;
  }

  /** The replay has reached a move. A mistake is told at the position in which it was about to be made. */
  showMove(move) {
    Object.assign(this, { move, trying: false });
    if (!this.review) return;
    const chance = `${this.names.labels[this.seat]}'s chance: ${percent(chanceAt(this.review, this.seat, move))}.`;
    const next = this.mistakes.get(move + 1);
    part("slider").setAttribute("aria-valuetext", `Move ${move}. ${chance}`);
    const warning = next && ` Next, by what ${this.names.labels[next.seat]} could see, a mistake cost ${cost(next.loss)}. ${this.advice(next)}`;
    this.remark(html`<b>${chance}</b>${warning}`, next && button("Try it again", () => this.tryAgain(next)));
  }

  async tryAgain(mistake) {
    const { seat, move, losses } = mistake;
    const leave = button("Back to the review", () => this.replay.goTo(move - 1));
    const answer = (action) => action in losses && this.remark(this.verdict(mistake, action), leave);
    if (!(await this.replay.ask(seat, move - 1, Object.keys(losses).sort(), answer))) return;
    this.trying = true;
    this.remark(html`<b>Your move.</b> You see only what ${this.names.labels[seat]} could see.`, leave);
    this.reveal();
    const first = document.querySelector("#table .near .playable") ?? document.querySelector("#table .choices button");
    first?.focus({ preventScroll: true });
  }

  verdict({ played, best, losses }, action) {
    const chose = `You chose to ${this.say(action)}`;
    if (action === best) return html`<b class="fair">That's it!</b> ${chose}, and so would the judge.`;
    if (!losses[action]) return html`<b class="fair">Good.</b> ${chose}, which is about as good as to ${this.say(best)}.`;
    const title = action === played ? "That was the mistake." : "There is a better move.";
    return html`<b class="unfair">${title}</b> ${chose}, which costs about ${cost(losses[action])}. Choose again.`;
  }

  remark(words, action) {
    // A button that goes away must not take the keyboard's place with it.
    if (!action && part("remark-action").contains(document.activeElement)) part("slider").focus({ preventScroll: true });
    render(words, part("remark"));
    render(action, part("remark-action"));
  }

  /** On a phone the list is below the table. */
  reveal() {
    part("table").scrollIntoView({ block: "nearest" });
  }
}
