// Keeps each region with data-live and an id up to date, until the server stops marking it.
// The attribute may give the seconds between looks. A page's #stale is shown while they fail.

import { Idiomorph } from "./vendor/idiomorph/idiomorph.min.js";

const REFRESH_MS = 1000 * (document.querySelector("[data-live]")?.dataset.live || 3);

export async function refresh() {
  const regions = document.querySelectorAll("[data-live]");
  if (!regions.length || document.hidden) return;
  const newer = await fetchPage();
  for (const region of regions) {
    const fresh = newer?.getElementById(region.id);
    if (fresh) update(region, fresh);
    document.getElementById("stale")?.toggleAttribute("hidden", Boolean(fresh));
  }
}

async function fetchPage() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(10_000) });
    return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
  } catch {
    return null;
  }
}

function update(region, fresh) {
  // Idiomorph pairs elements by id. Without one, a form could turn into its neighbour under someone's hand.
  for (const form of [...region.querySelectorAll("form[action]"), ...fresh.querySelectorAll("form[action]")]) {
    form.id ||= `${region.id}:${form.getAttribute("action")}`;
  }
  const callbacks = {
    beforeNodeMorphed: (old) => !(old.matches?.("dialog[open], play-card") || edited.has(old)),
    beforeAttributeUpdated: (name) => name !== "open",
  };
  Idiomorph.morph(region, fresh, { callbacks });
}

// A form that someone has begun to fill in stays as it is.
const edited = new WeakSet();
document.addEventListener("input", ({ target }) => edited.add(target.form ?? target));

const refreshLater = () => setTimeout(() => refresh().finally(refreshLater), REFRESH_MS);
refreshLater();
