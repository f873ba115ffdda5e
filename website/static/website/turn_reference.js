// Shows the example for the game that is chosen under the editor. A link can choose one, with ?game=.

const choice = document.getElementById("editor").elements.game;

function show() {
  for (const example of document.querySelectorAll("#turn-reference [data-game]")) {
    example.hidden = example.dataset.game !== choice.value;
  }
}

const linked = new URLSearchParams(location.search).get("game");
if ([...choice.options].some(({ value }) => value === linked)) {
  choice.value = linked;
  choice.dispatchEvent(new Event("change", { bubbles: true }));
}
choice.addEventListener("change", show);
addEventListener("pageshow", show);
show();
