// The table as a round's last move left it. The rules deal the next round in the same move, so no view shows this.

import { readUno } from "./faces.js";

const colorOf = (face) => readUno(face).color;

// What an event changes in the view.
const CHANGES = {
  played: (e, view) => ({ top: e.face, color: e.color ?? colorOf(e.face), discard_count: view.discard_count + 1 }),
  flipped: (e) => ({ side: e.side, top: e.top, color: colorOf(e.top), draw_back: null }),
  drew: (e, view) => ({ draw_count: Math.max(0, view.draw_count - e.count), draw_back: null }),
  reversed: (e) => ({ direction: e.direction }),
  tower_taken: (e, view) => ({ towers: { ...view.towers, [e.tower]: e.seat } }),
  round_ended: (e) => ({ scores: e.scores, counts: e.hands.map((hand) => hand.length) }),
};

/** `before` is the position before that move. */
export function atRoundEnd(before, events) {
  const last = events.findIndex(({ type }) => type === "round_ended");
  const view = { ...before.view, backs: null, exposed: null, pending: 0 };
  for (const event of events.slice(0, last + 1)) Object.assign(view, CHANGES[event.type]?.(event, view));
  return { ...before, view, hands: events[last].hands, toAct: [] };
}
