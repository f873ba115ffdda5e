// Turns the form's textarea into a code editor, and keeps unsubmitted work in this browser.

import { Drafts } from "./drafts.js";
import CodeMirror from "./vendor/codemirror/codemirror.min.js";

const form = document.getElementById("editor");
const notice = document.getElementById("draft");
const textarea = form.elements.code;
const served = textarea.defaultValue;
const newest = form.elements.base.value;

textarea.required = false; // hidden, it could not show the browser's complaint
const editor = CodeMirror.fromTextArea(textarea, {
  mode: "python",
  theme: "cardhall",
  lineNumbers: true,
  matchBrackets: true,
  screenReaderLabel: "Code editor",
  extraKeys: {
    Tab: (cm) => cm.execCommand(cm.somethingSelected() ? "indentMore" : cm.getOption("indentWithTabs") ? "insertTab" : "insertSoftTab"),
    "Shift-Tab": (cm) => (/^\s/.test(cm.getLine(cm.getCursor().line)) ? cm.execCommand("indentLess") : CodeMirror.Pass),
    Esc: () => form.elements.game.focus(),
    "Ctrl-Enter": () => press("try"),
    "Cmd-Enter": () => press("try"),
  },
});

editor.getScrollerElement().tabIndex = 0; // so that the keyboard can scroll it without editing

/** Indent as the file's first block does. */
function followIndentation() {
  const indent = editor.getValue().match(/^(?:def|class|if|for|while|try|with)\b.*:\n+([ \t]+)\S/m)?.[1] ?? "    ";
  editor.setOption("indentWithTabs", indent.includes("\t"));
  editor.setOption("indentUnit", indent.includes("\t") ? editor.getOption("tabSize") : indent.length);
}
followIndentation();
editor.on("change", followIndentation);

function press(action) {
  form.requestSubmit(form.querySelector(`[value=${action}]`));
}

// Enter in a field would press the form's first button, which is Try.
form.elements.label.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  press("submit");
});

form.addEventListener("submit", (event) => {
  const tooLong = new Blob([editor.getValue("\r\n")]).size > form.dataset.mostBytes;
  const message = document.getElementById("too-long");
  message.hidden = !tooLong;
  if (!tooLong) return;
  event.preventDefault();
  message.scrollIntoView({ block: "nearest" });
});

// A refused form comes back with what was typed, which is not what is stored.
const refused = "refused" in form.dataset;
const drafts = new Drafts(form.dataset.bot);
const draft = drafts.find(refused ? null : served);

function showNotice(kind) {
  notice.hidden = !kind;
  document.getElementById("editor-origin").hidden = form.elements.base.value !== newest;
  for (const part of notice.querySelectorAll("[data-draft]")) part.hidden = part.dataset.draft !== kind;
}

// The draft brings its own base, so the server asks before it replaces a newer version.
function openDraft() {
  drafts.continueFrom(draft);
  form.elements.base.value = draft.base;
  editor.setValue(draft.code);
  showNotice("open");
}

function save() {
  if (editor.getValue() === served && !refused) drafts.discard();
  else drafts.save(editor.getValue(), form.elements.base.value);
}

if (refused) {
  if (draft?.code === served) drafts.continueFrom(draft);
  save();
} else if (draft?.base === newest) openDraft();
else if (draft) showNotice("older");
editor.on("change", save);

document.getElementById("open-draft").addEventListener("click", openDraft);
document.getElementById("discard-draft").addEventListener("click", () => {
  drafts.discard(draft);
  // Undo brings an open draft back. One that was only offered leaves what is in the editor alone.
  if (document.getElementById("open-draft").hidden) {
    form.elements.base.value = newest;
    editor.setValue(served);
  }
  showNotice(null);
});

// The errors of a try link to their lines.
const line = location.hash.match(/^#line-(\d+)$/)?.[1] - 1;
if (line >= 0) {
  editor.setSelection({ line, ch: 0 }, { line });
  editor.scrollIntoView(null, 100);
  editor.focus();
  form.scrollIntoView();
}
