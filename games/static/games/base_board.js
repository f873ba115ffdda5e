// What the built-in boards share. Each adds `look`, its CSS class, and `template()`, its content for `this.position`.

import { container, render } from "../common/dom.js";
import { NamePlate } from "./name_plate.js";

export class BaseBoard {
  constructor(names, act) {
    Object.assign(this, { names, act, me: names.me, node: container() });
    this.plates = names.players.map((_, seat) => new NamePlate(names, seat));
  }

  /** Gives the cards that are new on the table. */
  draw(position = this.position) {
    const before = new Set(this.all("play-card"));
    this.position = position;
    this.node.className = `board ${this.look}`;
    render(this.template(), this.node);
    return this.all("play-card").filter((card) => !before.has(card));
  }

  plate(seat, ...details) {
    this.plates[seat].show({ due: this.position.toAct.includes(seat), left: this.position.left[seat] }, ...details);
    return this.plates[seat].node;
  }

  all(selector) {
    return [...this.node.querySelectorAll(selector)];
  }
}
