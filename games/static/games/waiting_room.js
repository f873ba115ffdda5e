// The seats of a match that has not been dealt.

import { avatar } from "../common/avatar.js";
import { el, fill } from "../common/dom.js";

function seatItem({ seat, player, text, seated }, you) {
  const name = player ? text : "Open seat";
  const mine = seat === you?.seat;
  return el(
    "li",
    { class: seated ? (mine ? "who mine" : "who") : "who vacant" },
    player && avatar(player),
    el("span", {}, name, mine && " (you)", Boolean(player) && !seated && ", invited"),
  );
}

export function showWaitingRoom({ seats, you }) {
  fill(
    document.getElementById("waiting-seats"),
    seats.map((seat) => seatItem(seat, you)),
  );
  const [addBot, open] = [document.getElementById("fill"), seats.find(({ player }) => !player)];
  if (addBot) [addBot.hidden, addBot.elements.seat.value] = [!open, open?.seat];
  const start = document.getElementById("start");
  if (!start) return;
  const seated = seats.filter((seat) => seat.seated).length;
  start.hidden = seated < Number(start.dataset.least);
  start.textContent = `Start with these ${seated}`;
}
