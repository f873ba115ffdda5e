// The sentences that stay on the table until the viewer's next move, since they need more than a moment to read.

const NOTABLE = ["blocked", "challenged", "caught", "hands_swapped", "hands_passed", "jumped_in", "kept"];

const has = (entry, types) => entry.events.some(({ type }) => types.includes(type));

function doneTo(me, entry) {
  if (me === null) return false;
  if (entry.seat === me) return entry.by === "clock";
  return entry.events.some(({ type, seat, holder }) => holder === me || (seat === me && /^(drew|skipped)$/.test(type)));
}

export function recap(log, me, seats) {
  // A spectator makes no move, so there it lasts for one turn of the table.
  const recent = me === null ? log.slice(-seats) : log;
  const tookTurn = ({ seat, by, action }) => seat === me && by === "player" && !["uno", "catch"].includes(action);
  const since = Math.max(0, recent.findLastIndex(tookTurn), recent.findLastIndex((e) => has(e, ["round_started"])) + 1);
  const told = recent.slice(since).filter((entry) => has(entry, NOTABLE) || doneTo(me, entry));
  return told.map(({ text }) => text).join(" ");
}
