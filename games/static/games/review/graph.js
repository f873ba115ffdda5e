// The chance of winning, move by move. It is drawn behind the replay's slider, so the pointer and the keys move through it.

import { html, svg } from "../../common/dom.js";

const HEIGHT = 100;

/** The entry that makes a match void may come after its review. */
export const chanceAt = ({ chances }, seat, move) => (chances[move] ?? chances.at(-1))[seat];

/** One seat's line stands out. At a table of two the other's would only mirror it. */
export function plot({ chances, round_ends, seats }, seat, lastMove) {
  const points = (each) => chances.map((all, move) => `${move},${(HEIGHT * (1 - all[each])).toFixed(1)}`).join(" ");
  const even = HEIGHT * (1 - 1 / seats.length);
  const others = seats.length > 2 ? [...seats.keys()].filter((each) => each !== seat) : [];
  return html`
    <svg viewBox="0 0 ${lastMove || 1} ${HEIGHT}" preserveAspectRatio="none">
      <polygon class="area" points="0,${HEIGHT} ${points(seat)} ${chances.length - 1},${HEIGHT}" />
      <path class="even" d="M0 ${even}H${lastMove}" />
      <path class="round" d=${round_ends.map((move) => `M${move} 0V${HEIGHT}`).join(" ")} />
      ${others.map((other) => svg`<polyline class="other" points=${points(other)} />`)}
      <polyline class="own" points=${points(seat)} />
    </svg>
  `;
}
