// Stepping through a match that is over, with every hand open. Move 0 is the deal.

import { checkSeed } from "./seed.js";
import { Stage, onKey, pageMatch, roundEnd, trouble } from "./stage.js";
import { verdict } from "./story.js";
import { placings } from "./summary.js";

const STEP_MS = 900;
const SUMMARY_MS = 3000;
// Browsers limit how often the address may change.
const ADDRESS_MS = 200;

const match = pageMatch();
const part = (id) => document.getElementById(id);
const stage = new Stage(match, { go: jump });
const positions = [];
let move = null;
let player = null;
let addresser = null;

async function load() {
  while (positions.length < match.seq) {
    const response = await fetch(`/matches/${match.id}/positions?after=${positions.length}`);
    const stretch = response.ok ? await response.json() : [];
    if (!stretch.length) throw new Error(`status ${response.status}`);
    positions.push(...stretch);
  }
}

function go(wanted) {
  const [from, last] = [move, positions.length - 1];
  move = Math.max(0, Math.min(wanted, last));
  if (move === from) return;
  const { view, hands, to_act, entry } = positions[move];
  const entries = positions.slice(0, move + 1).map((position) => position.entry);
  const left = match.seats.map(({ seat }) => entries.find((e) => e.seat === seat && e.kind !== "move")?.kind);
  const stepped = from !== null && move === from + 1;
  const scene = { view, hands, toAct: move === last ? [] : to_act, legal: [], left, over: move === last };
  stage.show(scene, stepped ? entry.events : [], entries);
  const ended = stepped && move < last && roundEnd(entry.events);
  if (ended) stage.showRoundEnd(ended);
  else stage.lay(null);

  part("slider").value = move;
  part("permalink").textContent = `Move ${move} of ${last}`;
  part("permalink").href = `?move=${move}`;
  clearTimeout(addresser);
  if (from !== null) addresser = setTimeout(() => history.replaceState(null, "", `?move=${move}`), ADDRESS_MS);
}

function jump(wanted) {
  stop();
  go(wanted);
}

function stop() {
  clearTimeout(player);
  player = null;
  part("run").textContent = "Play";
}

function playOn() {
  go(move + 1);
  if (move === positions.length - 1) stop();
  else player = setTimeout(playOn, stage.cover.hidden ? STEP_MS : SUMMARY_MS);
}

function playOrPause() {
  if (player) return stop();
  if (move === positions.length - 1) go(0);
  part("run").textContent = "Pause";
  playOn();
}

function begin() {
  const steps = {
    first: () => jump(0),
    back: () => jump(move - 1),
    on: () => jump(move + 1),
    last: () => jump(Infinity),
    run: playOrPause,
  };
  const keys = { home: steps.first, arrowleft: steps.back, arrowright: steps.on, end: steps.last, " ": steps.run };
  for (const [id, step] of Object.entries(steps)) part(id).addEventListener("click", step);
  part("slider").addEventListener("input", ({ target }) => jump(target.valueAsNumber));
  onKey((key, { target }) => {
    if (!keys[key] || (key === " " && target.closest("button, summary"))) return false;
    keys[key]();
    return true;
  });
  part("transport").disabled = false;
  go(parseInt(new URLSearchParams(location.search).get("move"), 10) || 0);
}

part("verdict").textContent = verdict(match.result, stage.cast);
if (match.result) part("result").append(placings(stage.cast, match.result, stage.board.scoring));
checkSeed(match);
load().then(begin, (error) => trouble(`The replay didn't load (${error.message}). Reload the page.`));
