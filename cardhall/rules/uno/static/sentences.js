// The log of an UNO game, in plain sentences.

import { counted } from "../text.js";
import { TOWERS, readUno, spoken } from "./faces.js";
import { colorIcon } from "./shapes.js";

const cards = (faces) => faces.map(spoken).join(", ");
const tower = (event) => `tower ${TOWERS[event.tower].letter}`;
const played = (events) => events.find(({ type }) => type === "played")?.face;

// By the event's type. One that isn't here is left out.
const SENTENCES = {
  round_started: (e, names) => `Round ${e.round}. ${names.subject(e.dealer)} dealt.`,
  opened: (e) => `The first card was ${spoken(e.face)}.`,
  played: (e, names) => `${names.subject(e.seat)} played ${spoken(e.face)}${e.color ? ` and named ${e.color}` : ""}.`,
  drew: (e, names) => {
    const drawn = e.count === 1 && e.faces ? cards(e.faces) : counted(e.count, "card");
    return `${names.subject(e.seat)} drew ${drawn}${e.extra ? `, ${e.extra} of them for the lost challenge` : ""}.`;
  },
  passed: (e, names) => `${names.subject(e.seat)} passed.`,
  color_named: (e, names) => `${names.subject(e.seat)} named ${e.color}.`,
  skipped: (e, names) => `${names.subject(e.seat)} missed a turn.`,
  reversed: () => "Play changed direction.",
  reshuffled: () => "The discards were shuffled into a new draw pile.",
  accepted: (e, names) => `${names.subject(e.seat)} accepted it.`,
  challenged: (e, names) => {
    const held = e.color ? `, who held ${e.guilty ? "a" : "no"} ${e.color} card` : "";
    const outcome = e.guilty ? "it was a bluff" : "it was honest";
    return `${names.subject(e.seat)} challenged ${names.object(e.target)}${held.replace("a o", "an o")}: ${outcome}.`;
  },
  hand_shown: (e, names) => `${names.subject(e.seat)} held ${cards(e.faces)}.`,
  uno_called: (e, names) => `${names.subject(e.seat)} called UNO${e.late ? " just in time" : ""}!`,
  caught: (e, names) => `${names.subject(e.seat)} caught ${names.object(e.target)} without a call of UNO.`,
  round_ended: (e, names) =>
    `${names.subject(e.seat)} ${e.went_out ? "went out" : "had the cheapest hand"} and scored ${e.points}.`,
  flipped: (e) => `Everything flipped to the ${e.side} side, showing ${spoken(e.top)}.`,
  tower_taken: (e, names) =>
    `${names.subject(e.seat)} took ${tower(e)}${e.holder === null ? "" : ` from ${names.object(e.holder)}`}.`,
  blocked: (e, names) => `${names.subject(e.seat)} blocked the ${TOWERS[e.tower].blocks} with ${tower(e)}.`,
  kept: (e, names) =>
    `Instant UNO: ${names.object(e.seat)} kept ${e.face ? spoken(e.face) : "one card"} and threw away ${e.count}.`,
  towers_returned: () => "The towers went back to the middle.",
  stacked: (e) => `The stack is ${counted(e.pending, "card")}.`,
  jumped_in: (e, names) => `${names.subject(e.seat)} jumped in!`,
  hands_swapped: (e, names) => `${names.subject(e.seat)} swapped hands with ${names.object(e.target)}.`,
  hands_passed: () => "Every hand went to the next player.",
};

/** A lost challenge is two `drew` events, the penalty and two more cards. They read better as one. */
export function mergeDraws(events) {
  const [first, second] = events.filter(({ type }) => type === "drew");
  if (!second || !events.some(({ type }) => type === "challenged")) return events;
  const merged = { ...first, count: first.count + second.count, extra: second.count, faces: null };
  return events.filter((event) => event !== second).map((event) => (event === first ? merged : event));
}

export const wording = {
  sentences(events, names) {
    const skipsAll = played(events)?.endsWith("skip-everyone");
    const told = mergeDraws(events).filter(({ type }) => !(skipsAll && type === "skipped"));
    return told.map((event) => SENTENCES[event.type]?.(event, names));
  },

  icon(events) {
    const color = played(events) && readUno(played(events)).color;
    return color && colorIcon(color);
  },

  roundEnd: (events) => events.findLast(({ type }) => type === "round_ended"),
};
