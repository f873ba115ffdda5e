// The positions of a replay, fetched a page at a time. Position N is the table after move N, and 0 is the deal.

import { csrfToken } from "../common/forms.js";

/** The server keeps no file, so each request about one carries its `recording`. */
export function fetchFrom(url, recording) {
  const headers = { "X-CSRFToken": csrfToken() };
  return fetch(url, recording ? { method: "POST", headers, body: new URLSearchParams({ recording }) } : {});
}

export class Positions {
  /** `source` is `{url}` for a stored match, and `{url, recording}` for a file. `seat` is null for every hand open. */
  constructor(source, seat) {
    Object.assign(this, { source, seat, loaded: [], departures: [] });
  }

  /** Fetches the pages up to that of a move, unless they are here already. */
  async loadTo(move) {
    while (this.loaded.length <= move) await (this.fetching ??= this.fetchPage().finally(() => (this.fetching = null)));
  }

  async fetchPage() {
    const { url, recording } = this.source;
    const query = new URLSearchParams({ after: this.loaded.length, ...(this.seat === null ? {} : { seat: this.seat }) });
    const response = await fetchFrom(`${url}${url.includes("?") ? "&" : "?"}${query}`, recording);
    const page = response.ok ? await response.json() : [];
    if (!page.length) throw new Error(`status ${response.status}`);
    this.loaded.push(...page);
    this.departures.push(...page.map(({ entry }) => entry).filter(({ kind }) => ["resign", "forfeit"].includes(kind)));
  }

  /** The last `count` entries up to a move. */
  log(move, count) {
    return this.loaded.slice(Math.max(0, move + 1 - count), move + 1).map(({ entry }) => entry);
  }

  /** How a seat had left by a move, if it had. */
  left(seat, move) {
    return this.departures.find((entry) => entry.seat === seat && entry.seq <= move + 1)?.kind;
  }
}
