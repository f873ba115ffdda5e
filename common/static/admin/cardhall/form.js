// Shows a field only while the one that it depends on calls for it. The server ignores the others too.

import "../../common/forms.js";

const form = document.getElementById("operation");

function showWhatApplies() {
  for (const input of form.querySelectorAll("[data-when]")) {
    const value = form.elements[input.dataset.when].value;
    input.closest(".ch-field").hidden = !input.dataset.is.split(" ").includes(value);
  }
}

form.addEventListener("change", showWhatApplies);
showWhatApplies();
