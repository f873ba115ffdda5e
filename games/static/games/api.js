// The public API, called with the session's cookie.

const RETRY_MS = [300, 1000, 2000, 4000];
const ANSWER_MS = 10_000;
const SILENCE_MS = 30_000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Send until there is an answer, which is safe: moves, resigning and declining can all be repeated. */
export async function post(path, body, onRetry) {
  const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": token },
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

/** A match's stream. `onMatch` gets the match with the entries that are new, each once, whatever the connection does. */
export class Stream {
  constructor(id, after, { onMatch, onLost }) {
    Object.assign(this, { id, after, onMatch, onLost, failures: 0 });
    addEventListener("online", () => this.open());
    this.open();
  }

  open() {
    this.close();
    if (this.over) return;
    let entries = [];
    this.source = new EventSource(`/api/v1/matches/${this.id}/stream?after=${this.after}`);
    this.source.addEventListener("entry", ({ data }) => entries.push(JSON.parse(data)));
    this.source.addEventListener("match", ({ data }) => {
      const [match, news] = [JSON.parse(data), entries];
      Object.assign(this, { after: match.seq, failures: 0, over: match.ended_at !== null });
      entries = [];
      // A connection can die without a word, so a long silence is taken for that.
      if (this.over) this.close();
      else this.reopenIn(SILENCE_MS);
      this.onMatch(match, news);
    });
    this.source.addEventListener("error", () => {
      this.close();
      if (this.failures) this.onLost();
      this.reopenIn(RETRY_MS[this.failures++] ?? RETRY_MS.at(-1));
    });
    this.reopenIn(SILENCE_MS);
  }

  /** Unless the match is heard from first. */
  reopenIn(ms) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.open(), ms);
  }

  close() {
    clearTimeout(this.timer);
    this.source?.close();
  }
}
