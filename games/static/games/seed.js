// Checks the seed against its hash in the browser, so that a visitor need not trust the server.

import { part } from "../common/dom.js";

const storageKey = (match) => `seed-hash ${match.id}`;

function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

/** Keep the hash that was published during play, to check the seed against it afterwards. */
export function rememberHash(match) {
  if (!storage()?.getItem(storageKey(match))) storage()?.setItem(storageKey(match), match.seed_hash);
}

async function sha256(hex) {
  const bytes = Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function checkSeed(match) {
  const [outcome, promised, hashed] = ["seed-check", "seed-promised", "seed-hashed"].map(part);
  promised.textContent = storage()?.getItem(storageKey(match)) ?? match.seed_hash;
  if (!crypto.subtle) {
    outcome.textContent = "A browser can check the seed only over HTTPS";
    return;
  }
  hashed.textContent = await sha256(match.seed);
  const fair = hashed.textContent === promised.textContent;
  outcome.textContent = fair ? "✓ The seed matches its hash" : "✗ The seed does not match its hash";
  outcome.className = fair ? "fair" : "unfair";
}
