// Tells a player that another has pressed "Play again". The stream has closed by then, so this polls.

import { listed } from "./text.js";

const POLL_MS = 2000;

export async function watchForRematch() {
  const notice = document.getElementById("rematch");
  if (!notice) return;
  try {
    if (!document.hidden) {
      const response = await fetch(notice.dataset.url);
      if (response.status >= 400 && response.status < 500) return;
      const { waiting } = await response.json();
      const words = `${listed(waiting)} ${waiting.length > 1 ? "want" : "wants"} to play again.`;
      notice.hidden = !waiting.length;
      if (notice.textContent !== words) notice.textContent = words;
    }
  } catch {
    // The server is away. The next poll may reach it.
  }
  setTimeout(watchForRematch, POLL_MS);
}
