// Playing or watching a match that is not over. All that is drawn comes from the stream, and so comes in order.

import { avatar } from "../common/avatar.js";
import { el, fill } from "../common/dom.js";
import { Stream, post } from "./api.js";
import { LOG_LINES } from "./log.js";
import { rememberHash } from "./seed.js";
import { Stage, onKey, pageMatch, roundEnd, trouble } from "./stage.js";
import { matchSummary } from "./summary.js";

const ECHO_MS = 1500;
const RECONNECTING = "The connection is lost. Trying again…";
const TITLE = document.title;

let match = pageMatch();
let stage = null;
let entries = [];
let sent = null;
let queued = null;
// This device's clock may be wrong, so deadlines are read against the server's.
const servedAt = Date.now() - performance.now() + performance.getEntriesByType("navigation")[0].responseStart;
const skew = Number(document.getElementById("status").dataset.now) - servedAt;

const stream = new Stream(match.id, Math.max(0, match.seq - LOG_LINES), {
  onMatch,
  onLost: () => trouble(RECONNECTING),
});

function onMatch(latest, news) {
  // The seat was taken or given up in another tab, as by logging out.
  if (latest.you?.seat !== match.you?.seat) return location.reload();
  const seenBefore = match.seq;
  match = latest;
  entries = [...entries, ...news].slice(-LOG_LINES);
  trouble(null);
  if (match.view) showTable(news.filter(({ seq }) => seq > seenBefore).flatMap(({ events }) => events));
  else if (match.status === "waiting") showChairs();
  else location.reload();
  showStatus();
  if (queued && match.you.turn !== sent?.turn) act(queued);
}

function showChairs() {
  const chair = ({ player, seated }) =>
    el(
      "li",
      { class: seated ? "who" : "who vacant" },
      player && avatar(player),
      el("span", {}, seated ? player : player ? `${player}, invited` : "Open seat"),
    );
  fill(document.getElementById("chairs"), match.seats.map(chair));
}

function showTable(events) {
  stage ??= setTable();
  const { view, you } = match;
  const scene = {
    view,
    hands: match.seats.map(({ seat }) => (seat === you?.seat ? view.hand : null)),
    toAct: match.to_act,
    legal: you?.legal ?? [],
    left: match.seats.map(({ left }) => left),
    over: match.status !== "active",
  };
  stage.show(scene, events, entries);
  showClocks();
  const ended = roundEnd(events);
  if (scene.over) {
    const buttons = document.getElementById("afterwards").content.cloneNode(true);
    stage.lay(matchSummary(match.result, roundEnd(entries.at(-1).events), stage.cast, stage.board.scoring, buttons));
  } else if (ended) {
    stage.showRoundEnd(ended);
  } else if (!you && events.length) {
    stage.lay(null);
  }
}

function setTable() {
  document.getElementById("waiting-room")?.remove();
  const made = new Stage(match, { me: match.you?.seat, act });
  onKey((key, event) => !event.repeat && made.cover.hidden && made.board.press(key));
  setInterval(showClocks, 250);
  return made;
}

function showClocks() {
  for (const { seat, deadline } of match.seats) {
    stage.board.plates[seat].showClock(deadline ? Date.parse(deadline) - Date.now() - skew : null);
  }
}

function showStatus() {
  const badge = document.getElementById("status");
  badge.className = `badge ${match.status}`;
  badge.textContent = { waiting: "Waiting", active: match.you ? "Playing" : "Live" }[match.status] ?? "Over";
  document.title = (match.to_act.includes(match.you?.seat) ? "Your turn · " : "") + TITLE;
  const leave = document.getElementById("leave");
  if (!leave || !match.you) return;
  leave.textContent = match.view ? "Resign" : "Cancel";
  leave.hidden = match.ended_at !== null || match.seats[match.you.seat].left !== null;
}

/** One move for each turn number, so a double click can't play twice. In a race, the next waits for this one. */
async function act(action) {
  const { turn, legal } = match.you;
  const underWay = turn === sent?.turn;
  queued = underWay && match.options.pace === "live" && action !== sent.action ? action : null;
  if (underWay || !legal.includes(action)) return;
  sent = { turn, action };
  const refusal = await send("moves", sent);
  if (!refusal) return;
  sent = queued = null;
  if (refusal.code === "illegal_action") stage.board.tooLate();
}

/** Gives the problem, if there is one. Most mean only that the table moved on first, which the stream will show. */
async function send(route, body) {
  const { ok, reply } = await post(`matches/${match.id}/${route}`, body, () => trouble(RECONNECTING));
  const shutOut = !ok && [401, 403].includes(reply.status);
  trouble(shutOut ? `The server no longer knows this page. Reload it. (${reply.detail})` : null);
  if (ok ? reply.seq > match.seq : !shutOut) stream.reopenIn(ECHO_MS);
  return ok ? null : reply;
}

for (const button of document.querySelectorAll("[data-post]")) {
  button.addEventListener("click", () => send(button.dataset.post, {}));
}

// A browser allows a site only a few connections, so a spectator's hidden tab gives its own up.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) stream.open();
  else if (!match.you) stream.close();
});

rememberHash(match);
