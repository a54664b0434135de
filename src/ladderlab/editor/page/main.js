// The bar along the top, and the start of it all.

import { finishTyping } from "./boxes.js";
import "./cards.js";
import { one } from "./dom.js";
import "./figures.js";
import { fileStatus, save } from "./files.js";
import { ask, edit, onView } from "./server.js";
import "./tools.js";

const DOUBLE_TAP = { milliseconds: 500, pixels: 24 };
let [lastClick, pressedAt] = [null, 0];

/** The second half of a double click would land on whatever the first had put under the pointer. */
function ignoreSecondClick(event) {
  if (!event.detail || !event.target.closest("button:not(#undo, #redo)")) return; // no detail: a key
  const before = lastClick;
  lastClick = event;
  const isDoubleTap = // which a phone may not count for itself
    before &&
    pressedAt - before.timeStamp < DOUBLE_TAP.milliseconds &&
    Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY) < DOUBLE_TAP.pixels;
  if (event.detail === 1 && !isDoubleTap) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("pointerdown", ({ timeStamp }) => (pressedAt = timeStamp), { capture: true });
addEventListener("click", ignoreSecondClick, { capture: true });

/** Undo or redo. A value that was typed but refused is itself the last thing to take back. */
const travel = async (kind) => (await finishTyping()) && edit({ kind });

for (const kind of ["undo", "redo"]) one(`#${kind}`).addEventListener("click", () => travel(kind));

addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("button")) event.preventDefault();
  if (!(event.ctrlKey || event.metaKey) || one("dialog[open]")) return;
  const key = event.key.toLowerCase();
  const hasOwnUndo = event.target.matches("form input:not([type=checkbox])"); // it is no part of the board yet
  if (key === "s") save();
  else if (key === "z" && !hasOwnUndo) travel(event.shiftKey ? "redo" : "undo");
  else if (key === "y" && !hasOwnUndo) travel("redo");
  else return;
  event.preventDefault();
});

onView((view) => {
  document.title = `${view.unsaved ? "• " : ""}${view.title || "Untitled"} – board editor`;
  one("#file").textContent = one("#file").title = fileStatus(view);
  one("#discard").disabled = !view.unsaved;
  for (const [kind, keys] of [["undo", "Ctrl+Z"], ["redo", "Ctrl+Shift+Z"]]) {
    const button = one(`#${kind}`);
    button.setAttribute("aria-disabled", !view[kind]); // not `disabled`, which would drop the keyboard's focus
    button.title = view[kind] ? `${button.textContent} ${view[kind]} (${keys})` : keys;
  }
});

addEventListener("focus", () => ask("view")); // another window may have changed the board
addEventListener("hashchange", () => location.reload()); // another address was pasted in
ask("view");
