// What any page may ask for with an attribute: data-copy, data-opens and data-live.

import "./forms.js";
import "./invitations.js";
import "./refresh.js";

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
