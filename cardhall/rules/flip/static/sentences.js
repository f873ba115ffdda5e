// The log of Flip, in plain sentences.

import { spoken } from "../cards/card.js";

const PILES = ["left", "right"];

// By the event's type. One that isn't here is left out.
const SENTENCES = {
  laid: (e, names) => `${names.subject(e.seat)} turned up the ${spoken(e.card)}.`,
  placed: (e, names) => `${names.subject(e.seat)} played the ${spoken(e.card)} on the ${PILES[e.pile]}.`,
  missed: (e, names) => `${names.subject(e.seat)} came too late with the ${spoken(e.card)}.`,
  flip_called: (e, names) =>
    `${names.subject(e.seat)} called Flip, and ${names.object(e.target)} took ${e.cards.length} cards.`,
  row_swapped: () => "No one could move, so both rows were changed.",
  chose: (e, names) => `${names.subject(e.seat)} chose.`,
};

export const wording = {
  sentences(events, names) {
    const swap = events.find(({ type }) => type === "row_swapped");
    const told = events.filter((event) => event.type !== "row_swapped" || event === swap);
    return told.map((event) => SENTENCES[event.type]?.(event, names));
  },
};
