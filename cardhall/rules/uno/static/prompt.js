// The line that tells the viewer what to do, or who is waited for.

import { counted } from "../text.js";
import { readUno, spoken } from "./faces.js";

const QUESTIONS = { color: "Name a colour.", towers: "Choose what to grab.", seat: "Swap hands with whom?" };

/** The colour that was in force before the top card was played, if the log goes back that far. */
function colorBeforeTop(log) {
  const setsColor = ({ type }) => ["opened", "played", "color_named", "flipped"].includes(type);
  const event = log.flatMap(({ events }) => events.filter(setsColor)).at(-2);
  return event && (event.color ?? readUno(event.face ?? event.top).color);
}

function challenge({ view, log }, playable) {
  const color = colorBeforeTop(log);
  const bluff = color ? `challenge it: it is a bluff if its player held ${color}.` : "challenge it as a bluff.";
  return `${spoken(view.top)}! Accept it, ${playable.size ? "add to the stack, " : ""}or ${bluff}`;
}

function waiting({ view, legal }, names, { playable, calling }) {
  if (!calling && legal.some((action) => action.endsWith(" uno"))) return "Call UNO, then jump in!";
  if (playable.size) return `Jump in with your ${spoken(view.top)}!`;
  if (view.exposed !== null) return `${names.subject(view.exposed)} hasn't called UNO!`;
  return `${names.subject(view.current)} to play`;
}

export function prompt(position, names, choices) {
  const { view, toAct, legal, over } = position;
  const { playable } = choices;
  if (over) return "The match is over.";
  if (!toAct.length) return "The round is over.";
  if (choices.picked) return QUESTIONS[choices.offers()[0].split(" ")[0]];
  if (legal.includes("uno")) return "One card left. Call UNO before you are caught!";
  if (!toAct.includes(names.me)) return waiting(position, names, choices);
  if (view.phase === "color") return QUESTIONS.color;
  if (view.phase === "keep") return "Instant UNO! Call it, and choose the one card to keep.";
  if (view.phase === "challenge") return challenge(position, playable);
  if (view.phase === "stack") {
    const owed = `You owe ${counted(view.pending, "card")}`;
    return playable.size ? `${owed}, unless you add to the stack.` : `${owed}, and can't add to the stack.`;
  }
  if (!playable.size) return view.phase === "drawn" ? "That one doesn't fit." : "Your turn. Nothing fits.";
  if (legal.some((action) => action.endsWith(" uno")) && !choices.calling) return "Call UNO, then play your card.";
  if (view.phase !== "drawn") return "Your turn.";
  return legal.includes("pass") ? "Play the card that you drew, or pass." : "Play the card that you drew.";
}
