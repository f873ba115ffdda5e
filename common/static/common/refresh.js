// Keeps each region with data-live and an id up to date, until the server stops marking it.

const REFRESH_MS = 3000;

// A newer copy of a form has another token, so a second click on it would not count as a repeat of the first.
let sent = null;
addEventListener("submit", ({ target, submitter }) => {
  if (submitter?.formMethod !== "dialog") sent = target;
});
addEventListener("pageshow", () => (sent = null));

async function refresh() {
  const regions = document.querySelectorAll("[data-live]");
  if (!regions.length) return;
  const newer = document.hidden ? null : await fetchPage();
  for (const region of regions) {
    const fresh = newer?.getElementById(region.id);
    if (!fresh || fresh.isEqualNode(region)) continue;
    region.toggleAttribute("data-live", fresh.hasAttribute("data-live"));
    update(region, fresh, inUse(region));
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

/** The elements that must stay as they are, because the person has filled them in or is using them. */
function inUse(region) {
  const changed = (field) => field.value !== field.defaultValue;
  const picked = (select) => select.selectedIndex !== Math.max(0, [...select].findIndex((o) => o.defaultSelected));
  const used = [
    ...[...region.querySelectorAll("input:not([type=checkbox], [type=radio]), textarea")].filter(changed),
    ...[...region.querySelectorAll("[type=checkbox], [type=radio]")].filter((box) => box.checked !== box.defaultChecked),
    ...[...region.querySelectorAll("select")].filter(picked),
    ...region.querySelectorAll("dialog[open], select:focus, :is(a, button, input, summary):is(:focus-visible, :active)"),
  ];
  return [...used.map((element) => element.closest("dialog") ?? element.closest("form") ?? element), sent];
}

/** Makes `old` like `fresh`, without moving the elements in `kept`: a moved element loses its focus. */
function update(old, fresh, kept) {
  if (kept.includes(old)) return;
  const holdsKept = (node) => kept.some((element) => node.contains(element));
  if (!holdsKept(old)) return replace(old, fresh);
  const staying = new Map([...old.children].filter(holdsKept).map((child) => [counterpart(child, fresh), child]));
  staying.delete(undefined);
  for (const node of [...old.childNodes]) if (![...staying.values()].includes(node)) node.remove();
  let last = null;
  for (const node of [...fresh.childNodes]) {
    const child = staying.get(node);
    if (child) update(child, node, kept);
    else if (last) last.after(node);
    else old.prepend(node);
    last = child ?? node;
  }
}

function counterpart(child, freshParent) {
  const alike = (other) =>
    other.tagName === child.tagName &&
    ["id", "class", "action", "href"].every((name) => other.getAttribute(name) === child.getAttribute(name));
  const place = [...child.parentElement.children].filter(alike).indexOf(child);
  return [...freshParent.children].filter(alike)[place];
}

function replace(old, fresh) {
  const offsets = [...old.querySelectorAll(".scroll")].map((box) => box.scrollLeft);
  old.replaceWith(fresh);
  fresh.querySelectorAll(".scroll").forEach((box, place) => (box.scrollLeft = offsets[place] ?? 0));
}

setTimeout(refresh, REFRESH_MS);
