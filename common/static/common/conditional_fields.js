// Shows a field, or a fieldset, only while the one that it depends on calls for it. The server ignores the others too.

function showWhatApplies() {
  for (const input of document.querySelectorAll("[data-when]")) {
    const { value } = input.form.elements[input.dataset.when];
    (input.closest(".field") ?? input).hidden = !value || !input.dataset.is.split(" ").includes(value);
  }
}

addEventListener("change", showWhatApplies);
addEventListener("pageshow", showWhatApplies);
showWhatApplies();
