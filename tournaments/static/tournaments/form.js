// The form of a tournament or a schedule: hides the fields that don't apply, and starts from the browser's time zone.

const form = document.getElementById("terms");

function showWhatApplies() {
  for (const input of form.querySelectorAll("[data-when]")) {
    const { value } = form.elements[input.dataset.when];
    input.closest(".field").hidden = !value || !input.dataset.is.split(" ").includes(value);
  }
}

const zone = form.elements.timezone;
if ("ownZone" in form.dataset && zone.value === zone.defaultValue) {
  zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

form.addEventListener("change", showWhatApplies);
addEventListener("pageshow", showWhatApplies);
showWhatApplies();
