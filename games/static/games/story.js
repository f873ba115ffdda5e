// The log, in plain sentences. Each game's own story.js has those for its events.

import { game } from "./game.js";

const LEAVINGS = { resign: "resigned", forfeit: "forfeited, after running out of time" };

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function tell(entry, cast) {
  if (entry.kind === "void") return "The match was made void.";
  if (entry.kind in LEAVINGS) return `${cast.subject(entry.seat)} ${LEAVINGS[entry.kind]}.`;
  const ended = entry.events.find(({ type }) => type === "match_ended");
  const sentences = game.story.sentences(entry.events, cast, entry);
  return [entry.by === "clock" && "Time ran out.", ...sentences, ended && verdict(ended, cast)]
    .filter(Boolean)
    .join(" ");
}

export function verdict(result, cast) {
  if (!result) return "This match is void.";
  const winners = result.ranks.flatMap((rank, seat) => (rank === 1 ? [seat] : []));
  const how =
    { resigned: " by resignation", forfeit: " on time", move_limit: " at the move limit" }[result.ending] ?? "";
  return winners.length > 1 ? `A draw${how}.` : `${cast.subject(winners[0])} won${how}!`;
}
