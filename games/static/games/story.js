// The log, in plain sentences.

import { TOWERS, spoken } from "./cards/faces.js";

const PILES = ["left", "right"];

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const listed = (faces) => faces.map(spoken).join(", ");
const tower = (event) => `tower ${TOWERS[event.tower].letter}`;

// By the event's type. One that isn't here goes without saying.
const SENTENCES = {
  round_started: (e, who) => `Round ${e.round}. ${who.subject(e.dealer)} dealt.`,
  opened: (e) => `The first card was ${spoken(e.face)}.`,
  played: (e, who) => `${who.subject(e.seat)} played ${spoken(e.face)}${e.color ? ` and named ${e.color}` : ""}.`,
  drew: (e, who) => {
    const cards = e.count === 1 && e.faces ? listed(e.faces) : counted(e.count, "card");
    return `${who.subject(e.seat)} drew ${cards}.`;
  },
  passed: (e, who) => `${who.subject(e.seat)} passed.`,
  color_named: (e, who) => `${who.subject(e.seat)} named ${e.color}.`,
  skipped: (e, who) => `${who.subject(e.seat)} missed a turn.`,
  reversed: () => "Play changed direction.",
  reshuffled: () => "The discards were shuffled into a new draw pile.",
  accepted: (e, who) => `${who.subject(e.seat)} didn't challenge.`,
  challenged: (e, who) =>
    `${who.subject(e.seat)} challenged ${who.object(e.target)}: ${e.guilty ? "it was a bluff" : "it was honest"}.`,
  hand_shown: (e, who) => `${who.subject(e.seat)} held ${listed(e.faces)}.`,
  uno_called: (e, who) => `${who.subject(e.seat)} called UNO${e.late ? " just in time" : ""}!`,
  caught: (e, who) => `${who.subject(e.seat)} caught ${who.object(e.target)} without a call of UNO.`,
  round_ended: (e, who) =>
    `${who.subject(e.seat)} ${e.went_out ? "went out" : "had the cheapest hand"} and scored ${e.points}.`,
  flipped: (e) => `Everything flipped to the ${e.side} side, showing ${spoken(e.top)}.`,
  tower_taken: (e, who) =>
    `${who.subject(e.seat)} took ${tower(e)}${e.holder === null ? "" : ` from ${who.object(e.holder)}`}.`,
  blocked: (e, who) => `${who.subject(e.seat)} blocked it with ${tower(e)}.`,
  kept: (e, who) =>
    `Instant UNO: ${who.object(e.seat)} kept ${e.face ? spoken(e.face) : "one card"} and threw away ${e.count}.`,
  towers_returned: () => "The towers went back to the middle.",
  laid: (e, who) => `${who.subject(e.seat)} turned up the ${spoken(e.card)}.`,
  placed: (e, who) => `${who.subject(e.seat)} played the ${spoken(e.card)} on the ${PILES[e.pile]}.`,
  missed: (e, who) => `${who.subject(e.seat)} came too late with the ${spoken(e.card)}.`,
  flip_called: (e, who) =>
    `${who.subject(e.seat)} called Flip, and ${who.object(e.target)} took ${e.cards.length} cards.`,
  row_swapped: () => "No one could move, so both rows were changed.",
  chose: (e, who) => `${who.subject(e.seat)} chose.`,
  match_ended: (e, who) => verdict(e, who),
};
const LEAVINGS = { resign: "resigned", forfeit: "forfeited, after running out of time" };

export function tell(entry, cast) {
  if (entry.kind === "void") return "The match was made void.";
  if (entry.kind in LEAVINGS) return `${cast.subject(entry.seat)} ${LEAVINGS[entry.kind]}.`;
  const skipsAll = subjectCard(entry)?.endsWith("skip-everyone");
  const swap = entry.events.find(({ type }) => type === "row_swapped");
  const events = entry.events.filter((e) =>
    e.type === "row_swapped" ? e === swap : !(skipsAll && e.type === "skipped"),
  );
  const sentences = events.map((event) => SENTENCES[event.type]?.(event, cast));
  return [entry.by === "clock" && "Time ran out.", ...sentences].filter(Boolean).join(" ");
}

/** The card that an entry is about, if any. */
export function subjectCard(entry) {
  const event = entry.events.find(({ type }) => type === "played" || type === "placed");
  return event?.face ?? event?.card;
}

export function verdict(result, cast) {
  if (!result) return "This match is void.";
  const winners = result.ranks.flatMap((rank, seat) => (rank === 1 ? [seat] : []));
  const how =
    { resigned: " by resignation", forfeit: " on time", move_limit: " at the move limit" }[result.ending] ?? "";
  return winners.length > 1 ? `A draw${how}.` : `${cast.subject(winners[0])} won${how}!`;
}
