// What any page may ask for with an attribute: data-copy, data-opens, data-address, data-repeatable and data-live.

const REFRESH_MS = 3000;

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  const copier = target.closest("[data-copy]");
  if (copier) copy(copier, copier.previousElementSibling);
});

async function copy(button, input) {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    // Plain HTTP has no clipboard API.
    if (!document.execCommand("copy")) return;
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

// The answer to a POST takes another address, so that a reload doesn't send it again.
const renamed = document.querySelector("[data-address]");
if (renamed) history.replaceState(null, "", renamed.dataset.address);

// The server answers a form that is sent twice with its first response. A form with data-repeatable differs each time
// that the page is shown, so that after Back it is sent anew, while a double click is still a repeat.
let showing;
let leaving = false;
addEventListener("pageshow", () => {
  showing = crypto.getRandomValues(new Uint32Array(2)).join("-");
  leaving = false;
});
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.matches("[data-repeatable]")) formData.set("showing", showing);
});
// A newer copy of a form has another token, so a second click on it would not count as a repeat.
addEventListener("submit", ({ target, submitter, defaultPrevented }) => {
  if (!defaultPrevented && (submitter?.formMethod || target.method) === "post") leaving = true;
});

// Each region with data-live and an id is replaced by its newer self, until the server stops marking it.
async function refresh() {
  const regions = document.querySelectorAll("[data-live]");
  if (!regions.length) return;
  const newer = document.hidden ? null : await fetchPage();
  for (const region of regions) {
    const fresh = newer?.getElementById(region.id);
    if (fresh && !leaving && !fresh.isEqualNode(region) && !inUse(region)) replace(region, fresh);
  }
  setTimeout(refresh, REFRESH_MS);
}

async function fetchPage() {
  try {
    const response = await fetch(location.href);
    return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
  } catch {
    return null;
  }
}

function inUse(region) {
  const typed = [...region.querySelectorAll("input")].some((input) => input.value !== input.defaultValue);
  const chosen = [...region.querySelectorAll("select")].some((select) => select.selectedIndex > 0);
  return typed || chosen || region.querySelector("dialog[open], select:focus, :focus-visible, :active") !== null;
}

function replace(region, fresh) {
  const offsets = [...region.querySelectorAll(".scroll")].map((box) => box.scrollLeft);
  region.replaceWith(fresh);
  fresh.querySelectorAll(".scroll").forEach((box, place) => (box.scrollLeft = offsets[place] ?? 0));
}

setTimeout(refresh, REFRESH_MS);
