// What a live match and a replay share: the board, the log, and the summary that may cover the board.

import { html, part, render } from "../common/dom.js";
import { game } from "./game.js";
import { ignoreDoubleClicks } from "./input.js";
import { showLog } from "./log.js";
import { summary } from "./summary.js";

const table = part("table");
ignoreDoubleClicks(table);

export const roundEnd = (events) => game.reading.roundEnd?.(events);

/** Null takes the message away. */
export function showError(message) {
  Object.assign(part("error"), { textContent: message, hidden: !message });
}

/** A new one takes the place of the last. */
export class MatchView {
  /** `act` makes a move for the viewer, and `hold` asks for time to jump in. `goTo` is for a replay's log. */
  constructor(names, { act, hold, goTo }) {
    Object.assign(this, { names, goTo, board: new game.Board(names, act, hold) });
    this.cover(null);
  }

  show(position, events) {
    table.dataset.side = position.view.side ?? "light";
    table.dataset.seq = position.log.at(-1)?.seq ?? 0;
    this.board.show(position, events);
    showLog(position.log, this.goTo);
  }

  /** `close` is called by the summary's button, and by `press`. */
  showRoundEnd(ended, close = () => this.cover(null)) {
    const { seat, round, scores } = ended;
    const ranks = scores.map((own) => 1 + scores.filter((other) => other > own).length);
    const next = html`<button class="button primary" @click=${close}>Next round</button>`;
    this.cover(summary(this, `${this.names.subject(seat)} took round ${round}`, { ranks, scores }, ended, next), close);
  }

  /** Null uncovers the board. */
  cover(content, close) {
    this.close = close;
    this.covered = this.board.node.inert = Boolean(content);
    render([this.board.node, content], table);
    if (this.names.me !== null) table.querySelector(".summary")?.focus({ preventScroll: true });
  }

  /** Says whether it used the key. Enter on a link or a button stays theirs. */
  press(key, { repeat, target }) {
    if (repeat) return false;
    if (!this.covered) return this.names.me !== null && this.board.press?.(key);
    const closes = key === "escape" || (key === "enter" && !target.closest("a, button, summary"));
    if (!closes || !this.close) return false;
    this.close();
    return true;
  }
}
