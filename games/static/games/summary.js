// The summary that covers the table after a round, or after the match.

import { avatar } from "../common/avatar.js";
import { html } from "../common/dom.js";
import { fan } from "./cards/fan.js";
import { counted } from "./text.js";

/** Best first. `hands` is what each seat was left with, if the rules showed that. */
export function placings({ names, board }, { ranks, scores }, hands) {
  const seats = [...ranks.keys()].sort((one, other) => ranks[one] - ranks[other]);
  const line = (seat) => html`
    <li class="item">
      <span class="rank rank-${ranks[seat]}">${ranks[seat]}</span>
      <span class="who">${avatar(names.players[seat])}<span>${names.subject(seat)}</span></span>
      <div class="grow">${hands?.[seat].length ? fan(hands[seat]) : null}</div>
      <b>${board.scoring(scores[seat])}</b>
    </li>
  `;
  return html`<ol class="items placings">${seats.map(line)}</ol>`;
}

/** `view` is the MatchView. A void match has no `result`. `ended` is the event that ended the round, if one did. */
export function summary(view, title, result, ended, buttons) {
  const scored = ended && `${view.names.subject(ended.seat)} scored ${counted(ended.points, "point")}`;
  return html`
    <div class="overlay">
      <section class="panel summary" aria-label="Summary" tabindex="0">
        <div class="stack tight">
          <h2>${title}</h2>
          ${ended && html`<p class="hint">${scored} for the cards that were left.</p>`}
        </div>
        ${result && placings(view, result, ended?.hands)}
        <div class="row">${buttons}</div>
      </section>
    </div>
  `;
}
