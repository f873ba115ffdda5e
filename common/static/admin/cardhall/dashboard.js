// Keeps the dashboard fresh, and says so when it can't.

const EVERY_MS = 10_000;

async function fetchDashboard() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(EVERY_MS) });
    return new DOMParser().parseFromString(await response.text(), "text/html").getElementById("dashboard");
  } catch {
    return null;
  }
}

async function refresh() {
  // Swapping it would lose the place of someone who is tabbing through it.
  if (document.hidden || document.querySelector("#dashboard :focus-visible")) return;
  const fresh = await fetchDashboard();
  document.getElementById("stale").hidden = fresh !== null;
  if (fresh) document.getElementById("dashboard").replaceWith(fresh);
}

setInterval(refresh, EVERY_MS);
