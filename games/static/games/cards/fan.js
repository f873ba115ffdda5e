// Cards that lie together: a hand, or a pile. A card keeps its element, and so its focus, for as long as it is there.

import { html, nothing, repeat } from "../../common/dom.js";
import { card } from "./card.js";

/** A face of "" is a card face down. The stylesheet spreads a hand by --count, and wraps a big one. */
export function fan(faces, side, { label = nothing, look = "", draw = card } = {}) {
  const key = (face, place) => `${side} ${face} ${place - faces.indexOf(face)}`;
  return html`
    <div class="fan ${look}" role="group" aria-label=${label} aria-hidden=${!faces[0]} .style="--count: ${faces.length}">
      ${repeat(faces, key, (face) => draw(face, side))}
    </div>
  `;
}

/** A pile of `count` cards, of which `faces` are the top few, with the topmost last. Each has an angle of its own. */
export function heap(faces, count, side) {
  const cards = faces.map((face, place) => ({ face, height: count - faces.length + place + 1 })).slice(-count);
  const draw = ({ face, height }) => html`
    <play-card face=${face} side=${side} aria-hidden=${height < count} .style="rotate: ${((height * 7) % 17) - 8}deg"></play-card>
  `;
  return repeat(cards, ({ face, height }) => `${side} ${face} ${height}`, draw);
}
