// The summary that covers the table after a round, or after the match.

import { avatar } from "../common/avatar.js";
import { el } from "../common/dom.js";
import { fan } from "./cards/fan.js";
import { counted } from "./text.js";

function line(names, seat, rank, middle, score) {
  return el(
    "li",
    { class: "item" },
    el("span", { class: `rank rank-${rank}` }, String(rank)),
    el("span", { class: "who" }, avatar(names.players[seat]), el("span", {}, names.subject(seat))),
    el("span", { class: "grow" }, middle),
    el("b", {}, score),
  );
}

/** Best first. `hands` is what each seat was left with, if the rules showed that. */
export function placings(names, { ranks, scores }, scoring, hands) {
  const seats = [...ranks.keys()].sort((one, other) => ranks[one] - ranks[other]);
  const left = (seat) => hands?.[seat].length > 0 && fan(hands[seat]);
  return el(
    "ol",
    { class: "items placings" },
    seats.map((seat) => line(names, seat, ranks[seat], left(seat), scoring(scores[seat]))),
  );
}

function summary(title, remark, body, buttons) {
  const head = el("div", { class: "stack tight" }, el("h2", {}, title), remark && el("p", { class: "hint" }, remark));
  return el(
    "section",
    { class: "panel summary", "aria-label": "Summary", tabindex: 0 },
    head,
    body,
    el("div", { class: "row summary-actions" }, buttons),
  );
}

const scored = (ended, names) =>
  `${names.subject(ended.seat)} scored ${counted(ended.points, "point")} for the cards that were left.`;

export function roundSummary(ended, names, scoring, close) {
  const ranks = ended.scores.map((own) => 1 + ended.scores.filter((other) => other > own).length);
  return summary(
    `${names.subject(ended.seat)} took round ${ended.round}`,
    scored(ended, names),
    placings(names, { ranks, scores: ended.scores }, scoring, ended.hands),
    el("button", { class: "button primary", onclick: close }, "Next round"),
  );
}

export function matchSummary(result, ended, names, scoring, buttons) {
  const body = result && placings(names, result, scoring, ended?.hands);
  return summary(result?.text ?? "This match is void.", ended && scored(ended, names), body, buttons);
}
