// What a live match and a replay share: the board, the log, and the overlay that holds a summary.

import { el, fill } from "../common/dom.js";
import { game } from "./game.js";
import { ignoreDoubleClicks } from "./input.js";
import { Log } from "./log.js";
import { roundSummary } from "./summary.js";

const table = document.getElementById("table");
ignoreDoubleClicks(table);

/** The value in one of the page's `json_script` elements. */
export const pageData = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

export const roundEnd = (events) => game.reading.roundEnd?.(events);

/** Null takes the message away. */
export function showError(message) {
  const notice = document.getElementById("error");
  notice.textContent = message ?? "";
  notice.hidden = !message;
}

export class MatchView {
  /** `act` makes a move for the viewer, and `hold` asks for time to jump in. `goTo` and `notes` are for a replay's Log. */
  constructor(names, { act, hold, goTo, notes }) {
    this.names = names;
    this.board = new game.Board(names, act, hold);
    this.log = new Log({ goTo, notes });
    this.overlay = el("div", { class: "overlay", hidden: true });
    table.append(this.board.node, this.overlay);
  }

  show(position, events) {
    table.dataset.side = position.view.side ?? "light";
    table.dataset.seq = position.log.at(-1)?.seq ?? 0;
    this.board.show(position, events);
    this.log.show(position.log);
  }

  /** `close` is called by the summary's button, and by `press`. */
  showRoundEnd(ended, close = () => this.showOverlay(null)) {
    this.showOverlay(roundSummary(ended, this.names, this.board.scoring, close));
    this.closeRoundEnd = close;
  }

  /** Null hides it. */
  showOverlay(content) {
    fill(this.overlay, content).hidden = !content;
    this.board.node.inert = Boolean(content);
    this.closeRoundEnd = null;
    if (this.names.me !== null) content?.focus({ preventScroll: true });
  }

  /** Says whether it used the key. Enter on a link or a button stays theirs. */
  press(key, { repeat, target }) {
    if (repeat) return false;
    if (this.overlay.hidden) return this.board.press(key);
    const closes = key === "escape" || (key === "enter" && !target.closest("a, button, summary"));
    if (!closes || !this.closeRoundEnd) return false;
    this.closeRoundEnd();
    return true;
  }

  remove() {
    this.board.node.remove();
    this.overlay.remove();
  }
}
