// What each seat is called on the page.

export class SeatNames {
  /** `me` is the seat that the viewer plays, or null. `near` is drawn nearest. */
  constructor(seats, me, near = me ?? 0) {
    Object.assign(this, { me, near, players: seats.map((seat) => seat.player) });
    this.labels = seats.map((seat) => seat.text);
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
