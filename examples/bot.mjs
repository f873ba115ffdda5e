// A whole Cardhall bot for every game, with no dependencies. It needs Node 18 or later.
//
// With the kit, which sends it turns on standard input:
//   cardhall arena "cmd:node bot.mjs" house:eager
// By itself, polling a server:
//   CARDHALL_SERVER=http://127.0.0.1:8000 CARDHALL_KEY=the-bot's-key node bot.mjs

import { createInterface } from "node:readline";

const SERVER = (process.env.CARDHALL_SERVER || "http://127.0.0.1:8000").replace(/\/+$/, "");
const KEY = process.env.CARDHALL_KEY;
const WAIT_SECONDS = 10;

// Returns one of `legal`. If the game isn't waiting for this seat, it may return null instead.
function choose({ legal, view, due }) {
  const plays = legal.filter((action) => action.startsWith("play ") || action.startsWith("keep "));
  const tame = plays.filter((action) => !action.includes("wild"));
  const best = tame.length ? tame : plays;
  return (
    ["uno", "catch", "flip", "accept"].find((action) => legal.includes(action)) ??
    best.find((action) => action.endsWith(" uno")) ??
    best[0] ??
    legal[0]
  );
}

// One line in, one line out. Print anything else with `console.error`.
async function answerTurns() {
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(choose(JSON.parse(line)) ?? "");
  }
}

// Sends the same request until it is answered. That is safe: a move's `turn` keeps it from being played twice.
async function play(request) {
  for (;;) {
    let pause = 1;
    try {
      const response = await fetch(`${SERVER}/api/v1/play`, {
        method: "POST",
        headers: { Authorization: `Bearer ${KEY}`, "Content-Type": "application/json" },
        body: JSON.stringify(request),
        signal: AbortSignal.timeout((WAIT_SECONDS + 5) * 1000),
      });
      const reply = await response.json();
      if (response.ok) return reply;
      if (response.status !== 429 && response.status < 500) stop(reply.detail);
      pause = Number(response.headers.get("Retry-After")) || pause;
    } catch (error) {
      console.error(`No answer from ${SERVER} (${error.message}). Trying again.`);
    }
    await new Promise((resolve) => setTimeout(resolve, pause * 1000));
  }
}

function stop(reason) {
  console.error(reason);
  process.exit(1);
}

async function poll() {
  if (!KEY) stop("Set CARDHALL_KEY to the bot's key. `cardhall register NAME` gives one.");

  // The last `seq` that we know of each match. The server holds the call until one of them has news.
  const seen = {};
  let moves = [];
  for (;;) {
    const { results, turns, ended } = await play({ moves, seen, wait: WAIT_SECONDS });
    for (const result of results.filter((result) => !result.ok)) {
      console.error(`A move in match ${result.match} failed: ${result.code}`);
    }
    moves = [];
    for (const match of turns) {
      seen[match.id] = match.seq;
      const due = match.to_act.includes(match.you.seat);
      const action = choose({ legal: match.you.legal, view: match.view, due });
      if (action !== null) moves.push({ match: match.id, turn: match.you.turn, action });
    }
    for (const match of ended) {
      delete seen[match.id];
      console.log(`Match ${match.id}: ${match.result ? `rank ${match.result.ranks[match.you.seat]}` : "void"}`);
    }
  }
}

await (process.env.CARDHALL_TURNS === "stdin" ? answerTurns() : poll());
