// What any page may ask for with an attribute: data-copy, data-opens, data-address, data-repeatable and data-live.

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

// The answer to a POST takes another address, so that a reload doesn't send it again.
const renamed = document.querySelector("[data-address]");
if (renamed) history.replaceState(null, "", renamed.dataset.address);

// The server answers a form that is sent twice with its first response. A form with data-repeatable differs each time
// that the page is shown, so that after Back it is sent anew, while a double click is still a repeat.
let showing;
addEventListener("pageshow", () => (showing = crypto.getRandomValues(new Uint32Array(2)).join("-")));
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.matches("[data-repeatable]")) formData.set("showing", showing);
  // Tabs that a new visitor opens together each get a CSRF cookie, and only the last one stays. So send the cookie's
  // token, and the page's own beside it, by which the server tells this copy of the form from another.
  const cookie = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (cookie && formData.has("csrfmiddlewaretoken")) {
    formData.set("page_token", formData.get("csrfmiddlewaretoken"));
    formData.set("csrfmiddlewaretoken", cookie);
  }
});
