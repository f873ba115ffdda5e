// Over HTTP/1.1 a browser opens six connections to a site at most, and an open stream holds one of them. So only the
// tabs that were used last keep a stream open. The others poll, which leaves connections free for pages and moves.

const MOST_STREAMS = 3;

const multiplexed = /^h[23]/.test(performance.getEntriesByType("navigation")[0].nextHopProtocol);

export class StreamPermit {
  /** `onChange` is called when `held` has changed. */
  constructor(onChange) {
    Object.assign(this, { onChange, tab: Math.random(), held: true, usedAt: 0, usedLater: new Set() });
    if (multiplexed) return;
    this.channel = new BroadcastChannel("streams");
    this.channel.addEventListener("message", ({ data: { tab, usedAt } }) => {
      if (usedAt >= this.usedAt) this.usedLater.add(tab);
      else this.usedLater.delete(tab);
      this.update();
    });
    for (const type of ["focus", "pointerdown", "keydown"]) addEventListener(type, () => this.take());
    addEventListener("pagehide", () => this.release());
    this.take();
  }

  take() {
    if (this.released) return;
    this.usedAt = Date.now();
    this.usedLater.clear();
    this.channel.postMessage({ tab: this.tab, usedAt: this.usedAt });
    this.update();
  }

  /** For good: the match is over, or the tab is closing. */
  release() {
    this.released = true;
    this.channel?.postMessage({ tab: this.tab, usedAt: -1 });
  }

  update() {
    const held = this.usedLater.size < MOST_STREAMS;
    if (held === this.held) return;
    this.held = held;
    this.onChange();
  }
}
