// The log of an UNO game, in plain sentences.

import { counted } from "../story.js";
import { TOWERS, readUno, spoken } from "./faces.js";
import { colorIcon } from "./shapes.js";

const listed = (faces) => faces.map(spoken).join(", ");
const tower = (event) => `tower ${TOWERS[event.tower].letter}`;
const played = (events) => events.find(({ type }) => type === "played")?.face;

// By the event's type. One that isn't here is left out.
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
};

export const story = {
  sentences(events, cast) {
    const skipsAll = played(events)?.endsWith("skip-everyone");
    const told = events.filter(({ type }) => !(skipsAll && type === "skipped"));
    return told.map((event) => SENTENCES[event.type]?.(event, cast));
  },

  icon(events) {
    const color = played(events) && readUno(played(events)).color;
    return color && colorIcon(color);
  },

  roundEnd: (events) => events.findLast(({ type }) => type === "round_ended"),
};
