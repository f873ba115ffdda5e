// Keys and clicks at the table.

/** Hear keys, but not those meant for the browser, a form or a dialog. `handle` says whether it used one. */
export function onKey(handle) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("dialog, select, input:not([type=range])")) return;
    if (handle(event.key.toLowerCase(), event)) event.preventDefault();
  });
}

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PX = 16;

/**
 * A move changes what is under the pointer, so the second click of a double click would play another card, or press a
 * button of the summary. It is dropped, except on an element with `data-second-click`. So is a held Enter key.
 */
export function ignoreDoubleClicks(table) {
  let last = null;
  // Not every browser counts taps in `detail`.
  const secondTap = ({ pointerType, timeStamp, x, y }) =>
    pointerType === "touch" &&
    last?.pointerType === "touch" &&
    timeStamp - last.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_PX;

  const onClick = (event) => {
    const second = event.detail > 1 || secondTap(event);
    last = event;
    if (!second || !table.contains(event.target) || event.target.closest("[data-second-click], input")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("click", onClick, { capture: true });
  table.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
}
