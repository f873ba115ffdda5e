// What each seat is called on the page.

import { capital } from "./text.js";

/** A guest's name is random, and too long for a name plate. The `seat_name` template filter does the same. */
export const shortName = (player) => player.replace(/^guest-([0-9a-f]{4})[0-9a-f]{6}$/, "Guest $1");

function label({ player, display_name }) {
  return display_name || (player.startsWith("house:") ? capital(player.slice("house:".length)) : shortName(player));
}

export class SeatNames {
  /** `me` is the seat that the viewer plays, or null. `near` is drawn nearest. Seats with one name are numbered. */
  constructor(seats, me, near = me ?? 0) {
    Object.assign(this, { me, near, players: seats.map((seat) => seat.player) });
    const labels = seats.map(label);
    this.labels = labels.map((own, seat) => {
      const alike = labels.flatMap((other, place) => (other === own ? [place] : []));
      return alike.length > 1 ? `${own} ${alike.indexOf(seat) + 1}` : own;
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
    return this.players.map((_, step) => (this.near + step) % this.players.length);
  }
}
