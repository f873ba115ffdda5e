// What each seat is called.

import { capital } from "./story.js";

export class Cast {
  /** `me` is the viewer's seat, or null. A house bot may hold several seats, and is then numbered. */
  constructor(seats, me) {
    this.me = me;
    this.players = seats.map((seat) => seat.player);
    this.labels = this.players.map((player, seat) => {
      if (!player.startsWith("house:")) return player;
      const held = this.players.flatMap((other, place) => (other === player ? [place] : []));
      return capital(player.slice("house:".length)) + (held.length > 1 ? ` ${held.indexOf(seat) + 1}` : "");
    });
  }

  subject(seat) {
    return seat === this.me ? "You" : this.labels[seat];
  }

  object(seat) {
    return seat === this.me ? "you" : this.labels[seat];
  }

  /** Every seat in the order of the table, from the one that is drawn nearest. */
  around() {
    return this.players.map((_, step) => ((this.me ?? 0) + step) % this.players.length);
  }
}
