// The public API, called with the session's cookie.

import { csrfToken } from "../common/forms.js";
import { StreamPermit } from "./stream_permit.js";

const RETRY_MS = [300, 1000, 2000, 4000];
const ANSWER_MS = 10_000;
const SILENCE_MS = 30_000;
const POLL_MS = 1500;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Send until there is an answer, which is safe: moves, resigning and declining can all be repeated. */
export async function post(path, body, onRetry) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: JSON.stringify(body),
  };
  for (let tries = 0; ; tries++) {
    try {
      const response = await fetch(`/api/v1/${path}`, { ...request, signal: AbortSignal.timeout(ANSWER_MS) });
      if (response.status < 500 && response.status !== 429) return { ok: response.ok, reply: await response.json() };
    } catch {
      // No answer came.
    }
    onRetry();
    await pause(RETRY_MS[tries] ?? RETRY_MS.at(-1));
  }
}

/**
 * A match's stream. `onMatch` gets the match with the entries that are new, each once, whatever the connection does.
 * `onLost` is called while the server can't be reached, and `onRefused` if this browser may no longer see the match.
 */
export class Stream {
  constructor(id, after, { query, onMatch, onLost, onRefused }) {
    Object.assign(this, { id, after, query, onMatch, onLost, onRefused, failures: 0 });
    this.permit = new StreamPermit(() => this.open());
    addEventListener("online", () => this.open());
    addEventListener("pagehide", () => this.close());
    // A page that comes from the back/forward cache has lost its stream, and may have lost its session.
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    this.open();
  }

  address(route, query = {}) {
    return `/api/v1/matches/${this.id}${route}?${new URLSearchParams({ ...this.query, ...query })}`;
  }

  open() {
    this.close();
    if (this.ended) return;
    let entries = [];
    this.source = new EventSource(this.address("/stream", { after: this.after }));
    this.source.addEventListener("entry", ({ data }) => entries.push(JSON.parse(data)));
    this.source.addEventListener("match", ({ data }) => {
      this.received(JSON.parse(data), entries);
      entries = [];
    });
    this.source.addEventListener("error", () => {
      this.close();
      if (this.failures) this.explainFailure();
      this.reopenIn(RETRY_MS[this.failures++] ?? RETRY_MS.at(-1));
    });
    this.reopenIn(SILENCE_MS);
  }

  received(match, entries) {
    Object.assign(this, { after: match.seq, failures: 0 });
    if (match.ended_at !== null) {
      this.end();
    } else if (this.permit.held) {
      // A connection can die with no error, so a long silence is treated as one.
      this.reopenIn(SILENCE_MS);
    } else {
      this.close();
      this.reopenIn(POLL_MS);
    }
    this.onMatch(match, entries);
  }

  /** EventSource doesn't give the status of a refusal, so ask for the match. */
  async explainFailure() {
    const response = await fetch(this.address(""), { signal: AbortSignal.timeout(ANSWER_MS) }).catch(() => null);
    if ([401, 403, 404].includes(response?.status)) this.onRefused();
    else if (this.failures) this.onLost?.();
  }

  /** The next match to arrive cancels this. */
  reopenIn(ms) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.open(), ms);
  }

  close() {
    clearTimeout(this.timer);
    this.source?.close();
  }

  end() {
    this.ended = true;
    this.close();
    this.permit.release();
  }
}
