// Keeps forms working after a double click, after Back, and after a log-in in another tab.

/** Django changes the CSRF token at log-in, so the cookie's may be newer than the page's. */
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];

// A page that Back shows again gets a new idempotency key, so that its forms create another thing.
const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
let key = randomKey();
addEventListener("pageshow", ({ persisted }) => persisted && (key = randomKey()));

document.addEventListener("formdata", ({ formData }) => {
  if (formData.has("idempotency_key")) formData.set("idempotency_key", key);
  if (formData.has("csrfmiddlewaretoken") && csrfToken()) formData.set("csrfmiddlewaretoken", csrfToken());
});

// The second click of a double click would make the browser drop the first response, and the cookies in it.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.type === "submit" && button.form?.method === "post") event.preventDefault();
});
