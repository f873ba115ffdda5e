// Refuses a file that is too large before it is sent.

const input = document.querySelector("input[type=file]");

input.addEventListener("change", () => {
  input.setCustomValidity(input.files[0]?.size > Number(input.dataset.mostBytes) ? input.dataset.tooLarge : "");
  if (input.files.length) input.reportValidity();
});
