// The form for a new table: it shows only the chosen game's options, and sets the house rules with one click.

import "../common/conditional_fields.js";

const form = document.getElementById("table-form");
const presets = JSON.parse(document.getElementById("presets").textContent);
const buttons = form.querySelectorAll("[data-preset]");

const game = () => form.elements.game.value;
const presetOf = (button) => presets[game()]?.[button.dataset.preset];
const holds = (input, value) => (input.type === "checkbox" ? input.checked === value : input.value === written(value));
// As Django writes the value of a choice.
const written = (value) => (typeof value === "boolean" ? (value ? "True" : "False") : String(value));

function update() {
  // A hidden field that is out of range must not stop the form.
  for (const input of form.querySelectorAll("[data-when]")) input.disabled = input.closest(".field").hidden;
  for (const group of form.querySelectorAll(".option-group")) group.hidden = !group.querySelector(".field:not([hidden])");
  for (const button of buttons) {
    const values = Object.entries(presetOf(button) ?? {});
    button.hidden = !values.length;
    button.ariaPressed = values.every(([name, value]) => holds(form.elements[name], value));
  }
}

function apply(button) {
  for (const [name, value] of Object.entries(presetOf(button))) {
    const input = form.elements[name];
    if (input.type === "checkbox") input.checked = value;
    else input.value = written(value);
  }
}

for (const button of buttons) button.addEventListener("click", () => (apply(button), update()));
addEventListener("change", ({ target }) => {
  // Another game has other family rules, so a preset that was chosen is chosen again.
  const chosen = [...buttons].find((button) => !button.hidden && button.ariaPressed === "true");
  if (target.name === "game" && chosen && presetOf(chosen)) apply(chosen);
  update();
});
// After Back, the browser fills in the form only once this script has run.
addEventListener("pageshow", update);
update();
