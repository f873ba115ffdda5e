// The list of moves beside the table.

import { el, fill, patch } from "../common/dom.js";
import { game } from "./game.js";

export const LOG_LINES = 300;
const NEAR_THE_END = 60;
const fuelBySeat = JSON.parse(document.getElementById("fuel")?.textContent ?? "[]");

const millions = (fuel) => (fuel / 1e6).toLocaleString("en", { maximumFractionDigits: fuel < 1e8 ? 1 : 0 });

/** In a replay, the fuel that a hosted bot's move used. */
function fuelOf(entry) {
  const { allowance, thousands } = fuelBySeat[entry.seat] ?? {};
  const used = 1000 * thousands?.[entry.turn];
  if (Number.isNaN(used)) return null;
  return el(
    "span",
    { class: "fuel" },
    el("meter", { value: used, max: allowance, "aria-hidden": "true" }),
    `${millions(used)} of ${millions(allowance)} million fuel${used > allowance ? ", drawing on its bank" : ""}`,
  );
}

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
