// The game on this page. Its board.js, which the page loads first, fills this in by calling `setGame`.

export const game = { Board: null, reading: null };

/**
 * `new Board(names, act)` takes a SeatNames and a function that makes a move. It has `node`, `plates` (a NamePlate for
 * each seat), `scoring(score)`, `show(position, events)` and, for a player's keys, `press(key)`. The events are those
 * that led to the position, which is `{view, hands, toAct, legal, left, over, options, log}`. In a replay with every
 * hand open, the view is the game's `open_view`. BaseBoard, in base_board.js, has most of this.
 *
 * `reading` is optional. Its `icon(events)` marks a line of the log, whose sentences come from the server.
 *
 * A game of several rounds also gives `reading.roundEnd(events)`, which finds the event that ends one, and
 * `Board.atRoundEnd(position, events)`: the position before a round's last move, as that move left it.
 */
export function setGame(Board, reading = {}) {
  Object.assign(game, { Board, reading });
}
