// The list of moves beside the table.

import { el, fill, patch } from "../common/dom.js";
import { fuelOf } from "./fuel.js";
import { game } from "./game.js";

export const LOG_LINES = 300;
const NEAR_THE_END = 60;

export class Log {
  /** In a replay, a click on a line calls `goTo` with its move, and `notes` maps a seq to a bot's note on it. */
  constructor({ goTo, notes }) {
    Object.assign(this, { goTo, notes, node: fill(document.getElementById("log")), following: true });
    new ResizeObserver(() => this.follow()).observe(this.node);
  }

  show(entries) {
    const { node } = this;
    this.following = this.goTo || node.scrollHeight - node.scrollTop - node.clientHeight < NEAR_THE_END;
    const bySeq = new Map(entries.slice(-LOG_LINES).map((entry) => [String(entry.seq), entry]));
    patch(node, [...bySeq.keys()], (seq) => this.line(bySeq.get(seq)));
    this.follow();
  }

  /** Keep the last line in view, unless the reader has scrolled up. */
  follow() {
    if (this.following) this.node.scrollTop = this.node.scrollHeight;
  }

  line(entry) {
    const important = entry.events.some(({ type }) => type.startsWith("round_") || type === "match_ended");
    const note = this.notes?.get(entry.seq);
    return el(
      "p",
      { class: important && "important", onclick: () => this.goTo?.(entry.seq - 1) },
      el("span", { class: "hint", "aria-hidden": "true" }, String(entry.seq - 1)),
      el("span", {}, entry.text),
      game.reading.icon?.(entry.events),
      fuelOf(entry),
      note && el("span", { class: "note" }, el("span", { class: "unseen" }, "The bot's note: "), note),
    );
  }
}
