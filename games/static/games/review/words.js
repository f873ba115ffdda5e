// A review's figures in sentences.

import { spoken } from "../cards/card.js";
import { counted } from "../text.js";

const points = (share) => Math.round(100 * share);
const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);
const PLAIN = { draw: "draw a card", uno: "call UNO", flip: "call Flip", catch: "catch the missed call" };

export const percent = (chance) => `${points(chance)}%`;

/** A loss of chance, in percentage points. */
export const cost = (loss) => counted(points(loss), "percentage point");

/** Such as "play Wild, naming red". A number is a pile in a game that has two, and otherwise a seat. */
export function actionWords(action, names, hasPiles) {
  const [verb, first, ...rest] = action.split(" ");
  if (!first) return PLAIN[verb] ?? verb;
  if (verb === "color") return `name ${first}`;
  const detail = (word) => {
    if (word === "uno") return ", calling UNO";
    if (/^\d$/.test(word)) return hasPiles ? ` on the ${["left", "right"][word]} pile` : `, swapping with ${names.labels[word]}`;
    return /^(.|bang)$/.test(word) ? `, taking tower ${word === "bang" ? "!" : word.toUpperCase()}` : `, naming ${word}`;
  };
  return `${verb} ${spoken(first)}${rest.map(detail).join("")}`;
}

/** How much of a seat's result was play, and how much was cards. The rounded figures add up. */
export function playAndLuck(review, seat, name) {
  const { won, play } = review.seats[seat];
  const [even, result] = [points(1 / review.seats.length), points(won)];
  const rounds = review.round_ends.length > 1;
  const outcome = rounds ? `${result}% of the rounds` : { 0: "a loss (0%)", 100: "a win (100%)" }[result] ?? `${result}%`;
  const [byPlay, byCards] = [points(play), result - even - points(play)];
  return `${name} went from an even ${even}% to ${outcome}: ${signed(byPlay)} from play, and ${signed(byCards)} from the cards.`;
}
