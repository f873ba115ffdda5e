// Keeps one bot's unsubmitted code in this browser. A draft is { code, base }, where base is the version it began from.
//
// Each tab has its own draft in sessionStorage, so no tab can spoil another's. A copy in localStorage outlives the tab.

/** Storage may be forbidden or full. The editor then works without drafts. */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

export class Drafts {
  #name;
  #key;
  #continued = null;

  constructor(bot) {
    this.#name = `cardhall-draft:${bot}`;
    this.#key = `${this.#name}:${Date.now()}-${Math.random()}`;
  }

  /** This tab's draft, or else the latest of any tab. A draft ends when the server sends the same code back. */
  find(served) {
    return attempt(() => {
      const copies = Object.keys(localStorage)
        .filter((key) => key === this.#name || key.startsWith(`${this.#name}:`))
        .map((key) => (key === this.#name ? { key, code: localStorage[key], base: "", at: 0 } : JSON.parse(localStorage[key])));
      const own = JSON.parse(sessionStorage.getItem(this.#name));
      const drafts = [own, ...copies.sort((one, other) => other.at - one.at)].filter(Boolean);
      for (const draft of drafts) if (draft.code === served) this.discard(draft);
      return drafts.find((draft) => draft.code !== served);
    });
  }

  /** What is saved from now on takes the place of this draft. */
  continueFrom(draft) {
    this.#continued = draft;
  }

  save(code, base) {
    const draft = JSON.stringify({ key: this.#key, code, base, at: Date.now() });
    attempt(() => sessionStorage.setItem(this.#name, draft));
    attempt(() => {
      localStorage.setItem(this.#key, draft);
      if (this.#continued) this.discard(this.#continued);
    });
  }

  /** With no argument, the draft that this page has saved. A copy that its own tab has since changed is kept. */
  discard({ key, at } = { key: this.#key }) {
    attempt(() => {
      if (!at || JSON.parse(localStorage.getItem(key))?.at === at) localStorage.removeItem(key);
      if (JSON.parse(sessionStorage.getItem(this.#name))?.key === key) sessionStorage.removeItem(this.#name);
    });
  }
}
