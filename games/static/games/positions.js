// The positions of a replay, fetched a page at a time. Position N is the table after move N, and 0 is the deal.

import { pageData } from "../common/dom.js";
import { csrfToken } from "../common/forms.js";

/** The addresses of the positions and of the review, `{url, review}`, and for a file its `recording`. */
export const source = pageData("source");

/** The server keeps no file, so each request about one carries its recording. */
export function fetchFrom(url) {
  const [{ recording }, headers] = [source, { "X-CSRFToken": csrfToken() }];
  return fetch(url, recording ? { method: "POST", headers, body: new URLSearchParams({ recording }) } : {});
}

export class Positions {
  /** `seat` is null for every hand open. */
  constructor(seat) {
    Object.assign(this, { seat, loaded: [] });
  }

  /** Fetches the pages up to that of a move, unless they are here already. */
  async loadTo(move) {
    while (this.loaded.length <= move) await (this.fetching ??= this.fetchPage().finally(() => (this.fetching = null)));
  }

  async fetchPage() {
    const url = new URL(source.url, location);
    url.searchParams.set("after", this.loaded.length);
    if (this.seat !== null) url.searchParams.set("seat", this.seat);
    const response = await fetchFrom(url);
    const page = response.ok ? await response.json() : [];
    if (!page.length) throw new Error(`status ${response.status}`);
    this.loaded.push(...page);
  }
}
