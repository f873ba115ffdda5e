// A hosted Cardhall bot in JavaScript, for all three games. With Node 20 or later:
//
//   npm install && npm run build
//   cardhall upload bot.wasm --as my-bot
//
// Variables at the top level last for one seat of one match.

import print from "print";

let turns = 0;

// Takes the turn message as JSON, and returns one of its `legal` actions.
export function choose(message) {
  const { legal } = JSON.parse(message);
  const plays = legal.filter((action) => action.startsWith("play ") || action.startsWith("keep "));
  const tame = plays.filter((action) => !action.includes("wild"));
  const best = tame.length ? tame : plays;
  print(`Turn ${++turns}: ${plays.length} of ${legal.length} actions play a card.`);
  return (
    ["uno", "catch", "flip", "accept"].find((action) => legal.includes(action)) ??
    best.find((action) => action.endsWith(" uno")) ??
    best[0] ??
    legal[0]
  );
}
