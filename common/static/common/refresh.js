// Keeps each region with data-live and an id up to date, until the server stops marking it.

import { Idiomorph } from "./vendor/idiomorph/idiomorph.min.js";

const REFRESH_MS = 3000;

async function refresh() {
  const regions = document.querySelectorAll("[data-live]");
  if (!regions.length) return;
  const newer = document.hidden ? null : await fetchPage();
  for (const region of regions) {
    const fresh = newer?.getElementById(region.id);
    if (fresh) update(region, fresh);
  }
  setTimeout(refresh, REFRESH_MS);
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
    beforeNodeMorphed: (old) => !(old.matches?.("dialog[open]") || edited.has(old)),
    beforeAttributeUpdated: (name) => name !== "open",
  };
  Idiomorph.morph(region, fresh, { callbacks });
}

// A form that someone has begun to fill in stays as it is.
const edited = new WeakSet();
document.addEventListener("input", ({ target }) => edited.add(target.form ?? target));

setTimeout(refresh, REFRESH_MS);
