// The game on this page. Its board.js, which the page loads first, fills this in by calling `setGame`.

export const game = { Board: null, story: null };

/**
 * `new Board(cast, act)` has `node`, `plates`, `scoring(score)`, `show(scene, events)`, `press(key)` and `tooLate()`.
 * `story` has `sentences(events, cast, entry)`, and may have `icon(events)` and `roundEnd(events)`.
 */
export function setGame(Board, story) {
  Object.assign(game, { Board, story });
}
