// The middle of an UNO table: the two piles, the colour in force, the direction, and the towers that no one holds.

import { classMap, html } from "../../common/dom.js";
import { card } from "../cards/card.js";
import { heap } from "../cards/fan.js";
import { capital } from "../text.js";
import { otherSide, spoken } from "./faces.js";
import { colorIcon, towers } from "./shapes.js";

const DISCARDS_SHOWN = 3;

/** A view has only the top card. The log has those beneath it, back to the first of the round or of this side. */
function discards({ view, log }) {
  const laid = log.flatMap(({ events }) => events).filter(({ type }) => ["opened", "flipped", "played"].includes(type));
  const first = Math.max(0, laid.findLastIndex(({ type }) => type !== "played"));
  const beneath = laid.slice(first).slice(-DISCARDS_SHOWN, -1);
  return heap([...beneath.map(({ face, top }) => face ?? top), view.top], view.discard_count, view.side);
}

export function middle({ position, act }) {
  const { view, legal } = position;
  const mayDraw = legal.includes("draw");
  const look = { playable: mayDraw && !legal.some((action) => action.startsWith("play")), bare: !view.draw_count };
  const label = `The draw pile${view.draw_back ? `, with ${spoken(view.draw_back)} on its back` : ""}`;
  const way = view.direction < 0 ? "anticlockwise" : "clockwise";
  return html`
    <div class="middle">
      <div class="pile-area">
        <button class="pick draw-pile ${classMap(look)}" aria-label=${label} ?disabled=${!mayDraw} @click=${() => act("draw")}>
          ${card(view.draw_back, otherSide(view))}
        </button>
        <span class="under">${view.draw_count} to draw</span>
      </div>
      <div class="pile-area">
        <div class="discards">${discards(position)}</div>
        <span class="badge under in-force">${view.color ? [colorIcon(view.color), capital(view.color)] : "No colour yet"}</span>
        <span class="badge owed" ?hidden=${!view.pending}>+${view.pending}<small>owed</small></span>
      </div>
      <div class="pile-area">
        <span class="direction ${way}" role="img" aria-label="Play goes ${way}"></span>
        <span class="under">Round ${view.round}${view.side && html`<span>${capital(view.side)} side</span>`}</span>
        ${towers(view, null)}
      </div>
    </div>
  `;
}
