// One seat of an UNO table: its plate, its towers and its cards.

import { classMap, html } from "../../common/dom.js";
import { card } from "../cards/card.js";
import { fan } from "../cards/fan.js";
import { shake } from "../motion.js";
import { counted } from "../text.js";
import { otherSide, sorted } from "./faces.js";
import { towers } from "./shapes.js";

const MOST_FACE_DOWN = 14;

/** The viewer's cards are buttons. Those that can be played are raised, and out of turn a play is a jump-in. */
function pickable({ choices, position, me }, face, side) {
  const playable = choices.playable.has(face);
  const look = classMap({ playable, "jump-in": playable && !position.toAct.includes(me) });
  const pick = ({ currentTarget }) => (playable ? choices.pick(face) : shake(currentTarget));
  return html`
    <button class="pick ${look}" data-face=${face} aria-disabled=${!playable} @click=${pick}>${card(face, side)}</button>
  `;
}

function cards(board, seat) {
  const { view, hands } = board.position;
  const [hand, backs] = [hands[seat], view.backs?.[seat]];
  if (!hand) {
    const faces = backs ? sorted(backs) : Array(Math.min(view.counts[seat], MOST_FACE_DOWN)).fill("");
    return fan(faces, otherSide(view), { label: "The backs of its cards" });
  }
  const draw = seat === board.me ? (face, side) => pickable(board, face, side) : card;
  // Only a replay with every hand open knows both sides of a hand. Each back goes beneath its own card.
  const beneath = backs && sorted([...hand.keys()], (place) => hand[place]).map((place) => backs[place]);
  return [
    fan(sorted(hand), view.side, { label: "Hand", draw }),
    beneath && fan(beneath, otherSide(view), { label: "The other sides", look: "backs" }),
  ];
}

export function seatAt(board, seat) {
  const { view, toAct } = board.position;
  const plate = board.plate(seat, counted(view.counts[seat], "card"), `${view.scores[seat]} pts`);
  const look = { near: seat === board.names.near, choosing: toAct.includes(seat), "last-card": view.counts[seat] === 1 };
  return html`
    <div class="seat ${classMap(look)}" data-seat=${seat}>
      <div class="row seat-head">${plate}${towers(view, seat)}</div>
      ${cards(board, seat)}
    </div>
  `;
}
