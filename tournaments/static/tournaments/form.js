// The form of a tournament or a schedule: hides the fields that don't apply, keeps its forecast up to date,
// and starts from the browser's time zone.

import "../common/conditional_fields.js";

const form = document.getElementById("terms");
const forecast = document.getElementById("forecast");
let asking;

async function showForecast() {
  asking?.abort();
  asking = new AbortController();
  try {
    const reply = await fetch(forecast.dataset.url, { method: "POST", body: new FormData(form), signal: asking.signal });
    forecast.textContent = reply.ok && !reply.redirected ? await reply.text() : "";
  } catch (error) {
    if (error.name !== "AbortError") forecast.textContent = "";
  }
}

const zone = form.elements.timezone;
if ("ownZone" in form.dataset && zone.value === zone.defaultValue) {
  zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

form.addEventListener("change", showForecast);
showForecast();
