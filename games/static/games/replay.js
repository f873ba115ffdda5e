// Stepping through a match that is over, with every hand open or from one seat's side. Move 0 is the deal.
//
// The move that ends a round also deals the next, so it takes two steps: the round's end, then the new deal.

import { pageData, part, render } from "../common/dom.js";
import { game } from "./game.js";
import { onKey } from "./input.js";
import { LOG_LINES } from "./log.js";
import { MatchView, roundEnd, showError } from "./match_view.js";
import { Positions, source } from "./positions.js";
import { ReviewPanel } from "./review/panel.js";
import { SeatNames } from "./seat_names.js";
import { checkSeed } from "./seed.js";
import { placings } from "./summary.js";

const STEP_MS = 900;
const SUMMARY_MS = 3000;
// Browsers limit how often the address may change.
const ADDRESS_MS = 200;
// The button that each key presses.
const BUTTONS = { home: "first", arrowleft: "back", arrowright: "forward", end: "last", " ": "run" };

const match = pageData("match");
const lastMove = match.seq - 1;

let positions = null;
let view = null;
// The step that is shown or being fetched. `dealt` is true on the second step of a move that ends a round.
let step = null;
let playTimer = null;
let addressTimer = null;
// While the viewer tries a decision again: its legal actions, and the side that was shown before.
let question = null;
let review = null;

/** With `act`, the viewer sits in that seat. */
function seeFrom(seat, act) {
  if (positions?.seat !== seat) positions = new Positions(seat);
  view = new MatchView(new SeatNames(match.seats, act ? seat : null, seat ?? 0), { act, goTo: jump });
  part("side").value = seat ?? "";
}

function endOfRound(move) {
  return move < lastMove && positions.loaded[move] && roundEnd(positions.loaded[move].entry.events);
}

function positionAt(move) {
  const { view, hands, to_act } = positions.loaded[move];
  const log = positions.loaded.slice(0, move + 1).map(({ entry }) => entry);
  const departures = log.filter(({ kind }) => kind === "resign" || kind === "forfeit");
  return {
    view,
    hands,
    toAct: move === lastMove ? [] : to_act,
    legal: question?.legal ?? [],
    left: match.seats.map(({ seat }) => departures.find((entry) => entry.seat === seat)?.kind),
    over: move === lastMove,
    options: match.options,
    log: log.slice(-LOG_LINES),
  };
}

async function go(wanted, { dealt = false, animate = false, asking = false } = {}) {
  if (question && !asking) {
    seeFrom(question.side);
    question = null;
  }
  const move = Math.max(0, Math.min(wanted, lastMove));
  const asked = (step = { move, dealt });
  part("slider").value = move;
  if (!positions.loaded[move]) {
    part("permalink").textContent = "Loading…";
    try {
      await positions.loadTo(move);
    } catch (error) {
      stop();
      return showError(`The replay didn't load (${error.message}). Try again, or reload the page.`);
    }
    if (step !== asked) return;
  }
  showError(null);
  const [position, ended] = [positionAt(move), !dealt && endOfRound(move)];
  const { events } = positions.loaded[move].entry;
  if (ended) {
    view.show(game.Board.atRoundEnd({ ...positionAt(move - 1), log: position.log }, events), []);
    view.showRoundEnd(ended, () => jump(move, { dealt: true }));
  } else {
    view.show(position, animate ? events : []);
    view.cover(null);
  }
  review?.showMove(move);
  showAddress();
  return true;
}

/** Put the viewer in a seat, to choose the move after `move`. Says whether the position came to be shown. */
function ask(seat, move, legal, answer) {
  stop();
  question = { legal, side: question ? question.side : positions.seat };
  seeFrom(seat, answer);
  return go(move, { dealt: true, asking: true });
}

function showAddress() {
  const address = new URL(pageData("address") ?? "", location);
  const [seat, deal] = [question ? question.side : positions.seat, step.dealt && endOfRound(step.move) ? "next" : null];
  const wanted = { move: step.move, seat, deal, review: review?.seat ?? null };
  for (const [name, value] of Object.entries(wanted)) if (value !== null) address.searchParams.set(name, value);
  part("permalink").textContent = `Move ${step.move} of ${lastMove}`;
  // A file has no address to link to.
  if (source.recording) return;
  part("permalink").href = address;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", address), ADDRESS_MS);
}

function forward() {
  const { move, dealt } = step;
  if (!dealt && endOfRound(move)) return go(move, { dealt: true, animate: true });
  return go(move + 1, { animate: move < lastMove });
}

function back() {
  const { move, dealt } = step;
  return dealt && endOfRound(move) ? go(move) : go(move - 1, { dealt: true });
}

function jump(move, how) {
  stop();
  go(move, how);
}

function stop() {
  clearTimeout(playTimer);
  playTimer = null;
  part("run").textContent = "Play";
}

async function playOn() {
  const timer = playTimer;
  await forward();
  if (timer !== playTimer) return;
  if (step.move === lastMove) stop();
  else playTimer = setTimeout(playOn, view.covered ? SUMMARY_MS : STEP_MS);
}

function playOrPause() {
  if (playTimer) return stop();
  if (step.move === lastMove) go(0);
  part("run").textContent = "Pause";
  playTimer = setTimeout(playOn, step.move ? 0 : STEP_MS);
}

const actions = { first: () => go(0), back, forward, last: () => go(lastMove) };
for (const [id, action] of Object.entries(actions)) part(id).addEventListener("click", () => (stop(), action()));
part("run").addEventListener("click", playOrPause);
part("slider").addEventListener("input", ({ target }) => jump(target.valueAsNumber));
part("side").addEventListener("change", ({ target }) => {
  question = null;
  seeFrom(target.value === "" ? null : Number(target.value));
  jump(step.move, { dealt: step.dealt });
});
onKey((key, event) => {
  if (question) return view.press(key, event) || (key === "escape" && go(step.move, { dealt: true }));
  if (!BUTTONS[key] || (key === " " && event.target.closest("button, summary"))) return view.press(key, event);
  part(BUTTONS[key]).click();
  return true;
});

const query = new URLSearchParams(location.search);
const names = new SeatNames(match.seats, null);
part("side").append(...names.labels.map((label, seat) => new Option(`As ${label} saw it`, seat)));
seeFrom(match.seats[query.get("seat")]?.seat ?? null);
if (match.result) render(placings(view, match.result), part("result"));
go(parseInt(query.get("move"), 10) || 0, { dealt: query.has("deal") });
if (source.review) {
  const side = () => positions.seat ?? match.you?.seat ?? 0;
  const goTo = (move) => jump(move, { dealt: true });
  review = new ReviewPanel(match, names, { side, goTo, ask, changed: showAddress });
  if (query.has("review")) review.open(match.seats[query.get("review")]?.seat ?? side());
}
checkSeed(match);
