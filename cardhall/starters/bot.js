// A Cardhall bot for every game. Variables at the top level last for one match.
// Build it with Node.js 20 or later: npm run build

import print from "print";

// Takes the turn as JSON, and returns one of its legal actions.
export function choose(message) {
  const { game, legal, view, seed } = JSON.parse(message);
  print(`Choosing among ${legal.length} actions.`); // this becomes the move's note

  // Free gains come first: call UNO late, catch a player who forgot to, or call a flip.
  const call = ["uno", "catch", "flip"].find((action) => legal.includes(action));
  if (call) return call;
  if (game === "flip") return legal[parseInt(seed.slice(0, 7), 16) % legal.length];
  return legal.reduce((best, action) => (worth(action, view.hand) > worth(best, view.hand) ? action : best));
}

// How good an UNO action looks. They read like "draw", "play red-5 uno", "play wild blue" or "color red".
function worth(action, hand) {
  const [verb, face, named] = action.split(" ");
  if (verb === "color") return 100 * held(face, hand);
  if (verb !== "play" && verb !== "keep") return verb === "challenge" ? -100 : 0;

  const bonus = action.endsWith(" uno") ? 100 : 0;
  // A wild always fits, so save it until nothing else does.
  if (face.startsWith("wild")) return 100 + held(named, hand) + bonus;
  // Stay in the colour that we hold most of.
  return 1000 + 100 * held(face.split("-")[0], hand) + bonus;
}

function held(color, hand) {
  return hand.filter((face) => face.startsWith(`${color}-`)).length;
}
