// What lies over the table after a round, or after the match.

import { avatar } from "../common/avatar.js";
import { el } from "../common/dom.js";
import { fan } from "./cards/fan.js";
import { counted, verdict } from "./story.js";

function line(cast, seat, rank, middle, score) {
  return el(
    "li",
    { class: "item" },
    el("span", { class: `rank rank-${rank}` }, String(rank)),
    el("span", { class: "who" }, avatar(cast.players[seat]), el("span", {}, cast.subject(seat))),
    el("span", { class: "grow" }, middle),
    el("b", {}, score),
  );
}

/** Best first. `hands` is what each seat was left with, if the rules showed that. */
export function placings(cast, { ranks, scores }, scoring, hands) {
  const seats = [...ranks.keys()].sort((one, other) => ranks[one] - ranks[other]);
  const left = (seat) => hands?.[seat].length > 0 && fan(hands[seat]);
  return el(
    "ol",
    { class: "items placings" },
    seats.map((seat) => line(cast, seat, ranks[seat], left(seat), scoring(scores[seat]))),
  );
}

function sheet(title, remark, body, buttons) {
  const head = el("div", { class: "stack tight" }, el("h2", {}, title), remark && el("p", { class: "hint" }, remark));
  return el(
    "section",
    { class: "panel sheet", "aria-label": "Summary", tabindex: 0 },
    head,
    body,
    el("div", { class: "row" }, buttons),
  );
}

const scored = (ended, cast) =>
  `${cast.subject(ended.seat)} scored ${counted(ended.points, "point")} for the cards that were left.`;

export function roundSummary(ended, cast, scoring, close) {
  const ranks = ended.scores.map((own) => 1 + ended.scores.filter((other) => other > own).length);
  return sheet(
    `${cast.subject(ended.seat)} took round ${ended.round}`,
    scored(ended, cast),
    placings(cast, { ranks, scores: ended.scores }, scoring, ended.hands),
    el("button", { class: "button primary", onclick: close }, "Next round"),
  );
}

export function matchSummary(result, ended, cast, scoring, buttons) {
  const body = result && placings(cast, result, scoring, ended?.hands);
  return sheet(verdict(result, cast), ended && scored(ended, cast), body, buttons);
}
