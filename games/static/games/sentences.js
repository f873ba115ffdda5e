// The log, in plain sentences. Each game's own sentences.js has those for its events.

import { game } from "./game.js";

const LEAVINGS = { resign: "resigned", forfeit: "forfeited, after missing three moves in a row" };
const ENDINGS = { resigned: " by resignation", forfeit: " by forfeit", move_limit: " at the move limit" };

export function describe(entry, names) {
  if (entry.kind === "void") return "The match was made void.";
  if (entry.kind in LEAVINGS) return `${names.subject(entry.seat)} ${LEAVINGS[entry.kind]}.`;
  const missed = entry.by === "clock" && `No move came from ${names.object(entry.seat)}, so one was made by default.`;
  const ended = entry.events.find(({ type }) => type === "match_ended");
  const sentences = game.wording.sentences(entry.events, names, entry);
  return [missed, ...sentences, ended && verdict(ended, names)].filter(Boolean).join(" ");
}

export function verdict(result, names) {
  if (!result) return "This match is void.";
  const winners = result.ranks.flatMap((rank, seat) => (rank === 1 ? [seat] : []));
  const how = ENDINGS[result.ending] ?? "";
  return winners.length > 1 ? `A draw${how}.` : `${names.subject(winners[0])} won${how}!`;
}
