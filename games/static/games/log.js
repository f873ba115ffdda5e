import { el, patch } from "../common/dom.js";
import { game } from "./game.js";
import { tell } from "./story.js";

export const LOG_LINES = 300;
const NEAR_THE_END = 60;

/** The latest entries, in words. With `go`, each line leads to its move. */
export class Log {
  constructor(cast, go) {
    Object.assign(this, { cast, go, node: document.getElementById("log") });
  }

  show(entries) {
    const { node } = this;
    const following = this.go || node.scrollHeight - node.scrollTop - node.clientHeight < NEAR_THE_END;
    const bySeq = new Map(entries.slice(-LOG_LINES).map((entry) => [String(entry.seq), entry]));
    patch(node, [...bySeq.keys()], (seq) => this.line(bySeq.get(seq)));
    if (following) node.scrollTop = node.scrollHeight;
  }

  line(entry) {
    const weighty = entry.events.some(({ type }) => type.startsWith("round_") || type === "match_ended");
    return el(
      "p",
      { class: weighty && "weighty", onclick: () => this.go?.(entry.seq - 1) },
      el("span", { class: "hint", "aria-hidden": "true" }, String(entry.seq - 1)),
      el("span", {}, tell(entry, this.cast)),
      game.story.icon?.(entry.events),
    );
  }
}
