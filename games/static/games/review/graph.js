// The chance of winning, move by move. It is drawn behind the replay's slider, so the pointer and the keys move through it.

import { el, fill, svg } from "../../common/dom.js";

const HEIGHT = 100;

export class Graph {
  /** `onMark` gets the mistake whose mark was clicked. */
  constructor(node, review, lastMove, onMark) {
    Object.assign(this, { node, review, lastMove, onMark, cursor: el("span", { class: "cursor" }) });
  }

  /** The entry that makes a match void may come after its review. */
  chance(seat, move) {
    return (this.review.chances[move] ?? this.review.chances.at(-1))[seat];
  }

  /** One seat's line stands out. At a table of two the other's would only mirror it. */
  draw(seat, mistakes) {
    const { chances, round_ends, seats } = this.review;
    const points = (each) => chances.map((all, move) => `${move},${(HEIGHT * (1 - all[each])).toFixed(1)}`).join(" ");
    const even = HEIGHT * (1 - 1 / seats.length);
    const others = seats.length > 2 ? [...seats.keys()].filter((each) => each !== seat) : [];
    const plot = svg(
      "svg",
      { viewBox: `0 0 ${this.lastMove || 1} ${HEIGHT}`, preserveAspectRatio: "none" },
      svg("polygon", { class: "area", points: `0,${HEIGHT} ${points(seat)} ${chances.length - 1},${HEIGHT}` }),
      svg("line", { class: "even", x1: 0, x2: this.lastMove, y1: even, y2: even }),
      round_ends.map((move) => svg("line", { class: "round", x1: move, x2: move, y1: 0, y2: HEIGHT })),
      others.map((other) => svg("polyline", { class: "other", points: points(other) })),
      svg("polyline", { class: "own", points: points(seat) }),
    );
    const marks = mistakes.map((mistake, place) => {
      const mark = el("span", { class: "rank mark", onclick: () => this.onMark(mistake) }, String(place + 1));
      mark.style.top = `${100 * (1 - this.chance(seat, mistake.move - 1))}%`;
      return this.place(mark, mistake.move - 1);
    });
    fill(this.node, plot, this.cursor, marks.reverse());
  }

  point(move) {
    this.place(this.cursor, move);
  }

  place(node, move) {
    node.style.left = `${(100 * move) / (this.lastMove || 1)}%`;
    return node;
  }
}
