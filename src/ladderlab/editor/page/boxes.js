// A box with `data-edit` shows one value of the board, and changes it as it is typed.

import { all, one, refill } from "./dom.js";
import { onSelect, selected } from "./selection.js";
import { edit, onView, state } from "./server.js";

const PAUSE = 350; // milliseconds without a key, before the value so far is sent
const boxes = all("[data-edit]");
const field = (box) => (box.type === "checkbox" ? "checked" : "value");
/** The boxes that are ahead of the board, each with its latest spell of typing. */
const unsent = new Map();
/** `{box, square, id, timer}` from the first key until the box is left. It makes one step for Undo. */
let typing = null;

function valueFor({ dataset, name }) {
  const { view } = state;
  const particular = {
    label: view.labels[selected],
    effect: view.effects[selected]?.[name],
    rule: view.rules[name],
    setting: view.settings[name],
  };
  return (dataset.edit in particular ? particular : view)[dataset.edit] ?? "";
}

/** What the boxes offer depends on the board. */
function fitBoxes({ decks, track, has_own_track }) {
  const names = decks.map(([name]) => name);
  refill(one("[name=draw]"), names, () => [new Option("no deck", ""), ...names.map((name) => new Option(name, name))]);
  Object.assign(one("option[value=own]"), { hidden: !has_own_track, disabled: !has_own_track });
  one("[data-edit=columns]").disabled = track === "own";
}

function fillBoxes() {
  for (const box of boxes.filter((box) => !unsent.has(box))) {
    if (String(box[field(box)]) !== String(valueFor(box))) box[field(box)] = valueFor(box);
    box.removeAttribute("aria-invalid");
  }
}

async function send({ box, square, id }) {
  const made = await edit({ kind: box.dataset.edit, name: box.name, square, value: box[field(box)], typing: id });
  box.setAttribute("aria-invalid", !made);
  return made;
}

/** Send what is being typed. If that is refused, the box shows the board's value again, and this gives false. */
export async function finishTyping() {
  if (!typing) return true;
  const finished = typing;
  typing = null;
  clearTimeout(finished.timer);
  const made = await send(finished);
  if (unsent.get(finished.box) === finished) unsent.delete(finished.box);
  fillBoxes();
  return made;
}

for (const box of boxes) {
  box.addEventListener("input", () => {
    if (typing?.box !== box) finishTyping();
    typing ??= { box, square: selected, id: crypto.randomUUID() };
    unsent.set(box, typing);
    clearTimeout(typing.timer);
    if (box.value || box.placeholder) typing.timer = setTimeout(send, PAUSE, typing); // else it is only cleared to be retyped
  });
  for (const event of ["change", "blur"]) box.addEventListener(event, finishTyping);
}

onSelect(fillBoxes);
onView(fitBoxes);
onView(fillBoxes);
