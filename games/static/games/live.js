// Playing or watching a match that is not over. Only what the stream sends is drawn, so it is always in order.

import { pageData, part } from "../common/dom.js";
import { refresh } from "../common/refresh.js";
import { Stream, post } from "./api.js";
import { onKey } from "./input.js";
import { LOG_LINES, showLog } from "./log.js";
import { MatchView, roundEnd, showError } from "./match_view.js";
import { SeatNames } from "./seat_names.js";
import { rememberHash } from "./seed.js";
import { summary } from "./summary.js";

// A move that the stream hasn't shown after this long means that the stream is dead.
const ECHO_MS = 1500;
const RECONNECTING = "The connection is lost. Trying again…";
const TITLE = document.title;

const fromTemplate = (id) => part(id).content.cloneNode(true);
// `player` is the viewer's name, if the viewer had a seat when the page was served.
const { player, now, query } = pageData("page");
// This device's clock may be wrong, so deadlines are read against the server's.
const skew = now - (Date.now() - performance.now() + performance.getEntriesByType("navigation")[0].responseStart);

let match = pageData("match");
let view = null;
let entries = [];
let sent = null;
let queued = null;

const ownSeat = () => match.seats.find((seat) => seat.seated && seat.player === player);

const stream = new Stream(match.id, Math.max(0, match.seq - LOG_LINES), {
  query,
  onMatch,
  onLost: () => showError(RECONNECTING),
  onRefused: showLoggedOut,
});

function onMatch(latest, news) {
  const seenBefore = match.seq;
  match = latest;
  const own = ownSeat();
  // A seat was taken or given up in another tab, or the match ended before the deal.
  if ((player ? !own : match.you) || (!match.view && match.status !== "waiting")) return location.reload();
  if (own && !own.left && own.seat !== match.you?.seat) return showLoggedOut();
  entries = [...entries, ...news].slice(-LOG_LINES);
  showError(null);
  if (match.view) showTable(news.filter(({ seq }) => seq > seenBefore).flatMap(({ events }) => events));
  else refresh();
  showStatus();
  if (queued && match.you?.turn !== sent?.turn) act(queued);
}

function showTable(events) {
  const [own, over] = [ownSeat(), match.status !== "active"];
  const me = own && (over || !own.left) ? own.seat : null;
  if (view?.names.me !== me) {
    part("waiting-room")?.remove();
    part("watch-link")?.removeAttribute("hidden");
    view = new MatchView(new SeatNames(match.seats, me, own?.seat), { act, hold: () => send("hold", {}) });
  }
  const position = {
    view: match.view,
    hands: match.seats.map(({ seat }) => (seat === me ? match.view.hand : null)),
    toAct: match.to_act,
    legal: match.you?.legal ?? [],
    left: match.seats.map(({ left }) => left),
    over,
    options: match.options,
    log: entries,
  };
  view.show(position, events);
  showClocks();
  const ended = roundEnd(events);
  if (over) {
    const title = match.result?.text ?? "This match is void.";
    view.cover(summary(view, title, match.result, roundEnd(entries.at(-1).events), fromTemplate("afterwards")));
  } else if (ended) {
    view.showRoundEnd(ended);
  } else if (me === null && events.length) {
    view.cover(null);
  }
}

function showClocks() {
  for (const { seat, deadline } of match.seats) {
    view?.board.plates[seat].showClock(deadline ? Date.parse(deadline) - Date.now() - skew : null);
  }
}

function showStatus() {
  const [own, active] = [ownSeat(), match.status === "active"];
  const playing = active && Boolean(own) && !own.left;
  const watching = own ? "Watching" : "Live";
  part("status").className = `badge ${match.status}`;
  part("status").textContent = { waiting: "Waiting", active: playing ? "Playing" : watching }[match.status] ?? "Over";
  document.title = (playing && match.to_act.includes(own.seat) ? "Your turn · " : "") + TITLE;
  if (!own) return;
  part("resign").hidden = !playing;
  for (const notice of document.querySelectorAll("[data-left]")) {
    notice.hidden = !active || notice.dataset.left !== own.left;
  }
}

/** The session was ended, so the hand must leave the screen too. */
function showLoggedOut() {
  stream.end();
  view = null;
  showLog([]);
  part("table").replaceChildren(part("error"), fromTemplate("logged-out"));
  showError(null);
  part("status").hidden = true;
  part("resign")?.remove();
  document.title = TITLE;
}

/** One move for each turn number. In a race, a second move waits until the first has landed. */
async function act(action) {
  const { turn, legal } = match.you ?? { legal: [] };
  const underWay = sent !== null && turn === sent.turn;
  queued = underWay && match.options.pace === "live" && action !== sent.action ? action : null;
  if (underWay || !legal.includes(action)) return;
  sent = { turn, action };
  const refusal = await send("moves", sent);
  if (!refusal) return;
  sent = queued = null;
  if (refusal.code === "illegal_action") view?.board.plates[view.names.me]?.say("Too late");
}

/** Gives the problem, if there is one. Most mean only that the table moved on first, which the stream will show. */
async function send(route, body) {
  const { ok, reply } = await post(`matches/${match.id}/${route}`, body, () => showError(RECONNECTING));
  showError(null);
  if (!ok && [401, 403, 404].includes(reply.status)) showLoggedOut();
  else if (!ok || reply.seq > match.seq) stream.reopenIn(ECHO_MS);
  return ok ? null : reply;
}

document.addEventListener("click", ({ target }) => target.dataset.post && send(target.dataset.post, {}));
onKey((key, event) => view?.press(key, event));
setInterval(showClocks, 250);

// A hidden tab that only watches needs no connection.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) stream.open();
  else if (!match.you) stream.close();
});

// People share what is in the address bar, so it holds the invitation.
history.replaceState(null, "", pageData("address"));
rememberHash(match);
