// One seat of Flip: its deck, and its row of four.

import { classMap, html } from "../../common/dom.js";
import { card } from "../cards/card.js";

const SLOTS = [0, 1, 2, 3];

/** The faces of a row by slot. A card keeps its slot until it is played, so that it doesn't move from under a finger. */
export function inSlots(row, before) {
  const unplaced = [...row];
  const take = (face) => (unplaced.includes(face) ? unplaced.splice(unplaced.indexOf(face), 1)[0] : null);
  const kept = SLOTS.map((slot) => take(before[slot]));
  return kept.map((face) => face ?? unplaced.shift());
}

function slotAt(board, seat, slot) {
  const face = board.rows[seat][slot];
  const content = face ? card(face) : html`<span class="unseen">Empty</span>`;
  if (seat !== board.me) return html`<div class="slot">${content}</div>`;
  const [playable, held] = [board.pilesFor(slot).length > 0, slot === board.held];
  return html`
    <button class="slot pick ${classMap({ playable })}" aria-disabled=${!playable} aria-pressed=${held}
            data-hotkey=${slot + 1} ?data-second-click=${held} @click=${() => board.pick(slot)}>${content}</button>
  `;
}

export function seatAt(board, seat) {
  const { rows, deck_counts } = board.position.view;
  const deck = deck_counts[seat] ? html`${card()}<span class="badge">${deck_counts[seat]}</span>` : null;
  return html`
    <div class="seat ${classMap({ near: seat === board.names.near })}" data-seat=${seat}>
      ${board.plate(seat, `${deck_counts[seat] + rows[seat].length} to go`)}
      <div class="cards">
        <div class="slot deck" aria-hidden="true">${deck}</div>
        ${SLOTS.map((slot) => slotAt(board, seat, slot))}
      </div>
    </div>
  `;
}
