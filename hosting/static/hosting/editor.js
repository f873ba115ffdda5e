// Turns the form's textarea into a code editor, and keeps unsubmitted work in this browser.

import CodeMirror from "./vendor/codemirror/codemirror.min.js";

const form = document.getElementById("editor");
const notice = document.getElementById("draft");
const textarea = form.elements.code;
const served = textarea.defaultValue;
const draftKey = `cardhall-draft:${form.dataset.bot}`;

textarea.required = false; // hidden, it could not show the browser's complaint
const editor = CodeMirror.fromTextArea(textarea, {
  mode: "python",
  theme: "cardhall",
  indentUnit: 4,
  lineNumbers: true,
  matchBrackets: true,
  screenReaderLabel: "Code editor",
  extraKeys: {
    Tab: (cm) => cm.execCommand(cm.somethingSelected() ? "indentMore" : "insertSoftTab"),
    "Shift-Tab": (cm) => (/^\s/.test(cm.getLine(cm.getCursor().line)) ? cm.execCommand("indentLess") : CodeMirror.Pass),
    Esc: () => form.elements.game.focus(),
    "Ctrl-Enter": () => press("try"),
    "Cmd-Enter": () => press("try"),
  },
});

editor.getScrollerElement().tabIndex = 0; // so that the keyboard can scroll it without editing

function press(action) {
  form.requestSubmit(form.querySelector(`[value=${action}]`));
}

// Enter in a field would press the form's first button, which is Try.
form.elements.label.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  press("submit");
});

/** Storage may be forbidden or full. The editor then works without drafts. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

// A draft goes once the server sends the same text back, so only a stored version ends it.
function restoreDraft() {
  const draft = withStorage((storage) => storage.getItem(draftKey));
  if (draft === served) withStorage((storage) => storage.removeItem(draftKey));
  if (draft === null || draft === served || draft === editor.getValue()) return;
  editor.setValue(draft);
  notice.hidden = false;
}

// A refused form comes back with what was typed, which is not what is stored.
const refused = "refused" in form.dataset;
if (!refused) restoreDraft();

editor.on("change", () => {
  const text = editor.getValue();
  withStorage((storage) => (text === served && !refused ? storage.removeItem(draftKey) : storage.setItem(draftKey, text)));
});

// Undo brings a discarded draft back.
notice.querySelector("button").addEventListener("click", () => {
  editor.setValue(served);
  notice.hidden = true;
});
