// What a live match and a replay share: a board, the log, and the summary that lies over the board.
//
// A board is shown a scene, {view, hands, toAct, legal, left, over}, with the events that led to it.

import { el, fill } from "../common/dom.js";
import { Cast } from "./cast.js";
import { game } from "./game.js";
import { Log } from "./log.js";
import { roundSummary } from "./summary.js";

export const pageMatch = () => JSON.parse(document.getElementById("match").textContent);

export const roundEnd = (events) => game.story.roundEnd?.(events);

/** Say what is wrong, or with no words, that nothing is. */
export function trouble(words) {
  const notice = document.getElementById("trouble");
  notice.textContent = words ?? "";
  notice.hidden = !words;
}

/** Hear keys, but not those meant for the browser, a text box or a dialog. `handle` says whether it used one. */
export function onKey(handle) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog, input:not([type=range])"))
      return;
    if (handle(event.key.toLowerCase(), event)) event.preventDefault();
  });
}

export class Stage {
  /** `act` makes a move for the seat `me`, and `go` jumps to a move of a replay. */
  constructor(match, { me = null, act, go }) {
    this.cast = new Cast(match.seats, me);
    this.board = new game.Board(this.cast, act);
    this.log = new Log(this.cast, go);
    this.cover = el("div", { class: "cover", hidden: true });
    this.felt = document.getElementById("table");
    this.felt.append(this.board.node, this.cover);
  }

  show(scene, events, entries) {
    this.felt.dataset.side = scene.view.side ?? "light";
    this.felt.dataset.seq = entries.at(-1)?.seq ?? 0;
    this.board.show(scene, events);
    this.log.show(entries);
  }

  showRoundEnd(ended) {
    this.lay(roundSummary(ended, this.cast, this.board.scoring, () => this.lay(null)));
  }

  /** Lay a sheet over the table, or with null take it off. */
  lay(sheet) {
    fill(this.cover, sheet).hidden = !sheet;
    this.board.node.inert = Boolean(sheet);
    if (this.cast.me !== null) sheet?.focus({ preventScroll: true });
  }
}
