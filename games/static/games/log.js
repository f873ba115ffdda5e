// The list of moves beside the table. A replay's page also has the bots' notes, and the fuel that their moves used.

import { guard, html, pageData, part, render, repeat } from "../common/dom.js";
import { game } from "./game.js";

export const LOG_LINES = 300;
const NEAR_THE_END = 60;

const log = part("log");
const notes = new Map(pageData("notes"));
const fuelBySeat = pageData("fuel") ?? [];

const millions = (fuel) => (fuel / 1e6).toLocaleString("en", { maximumFractionDigits: fuel < 1e8 ? 1 : 0 });

function fuelOf({ seat, turn }) {
  const { allowance, thousands } = fuelBySeat[seat] ?? {};
  const used = 1000 * thousands?.[turn];
  if (Number.isNaN(used)) return null;
  const words = `${millions(used)} of ${millions(allowance)} million fuel${used > allowance ? ", drawing on its bank" : ""}`;
  return html`<span class="fuel"><meter max=${allowance} value=${used} aria-hidden="true"></meter>${words}</span>`;
}

function line(entry, goTo) {
  const important = entry.events.some(({ type }) => type.startsWith("round_") || type === "match_ended");
  const note = notes.get(entry.seq);
  return html`
    <p class=${important ? "important" : ""} @click=${() => goTo?.(entry.seq - 1)}>
      <span class="hint" aria-hidden="true">${entry.seq - 1}</span>
      <span>${entry.text}</span>
      ${game.reading.icon?.(entry.events)} ${fuelOf(entry)}
      ${note && html`<span class="note"><span class="unseen">The bot's note: </span>${note}</span>`}
    </p>
  `;
}

// The last line is kept in view, unless the reader has scrolled up.
let following = true;
const follow = () => following && (log.scrollTop = log.scrollHeight);
new ResizeObserver(follow).observe(log);

/** In a replay, a click on a line calls `goTo` with its move. */
export function showLog(entries, goTo) {
  following = goTo || log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END;
  render(repeat(entries, ({ seq }) => seq, (entry) => guard([entry], () => line(entry, goTo))), log);
  follow();
}
