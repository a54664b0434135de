// The dialogs: opening, discarding, saving and printing.

import { finishTyping } from "./boxes.js";
import { all, complain, html, one, sentence, toast } from "./dom.js";
import { ask, change, settled, state } from "./server.js";

const [opening, saving, printing] = ["open", "save", "print"].map((name) => one(`#${name}-dialog`));

export function fileStatus({ file, unsaved, file_changed }) {
  if (!file) return "not saved yet";
  return `${file}${file_changed ? " (changed on disk since)" : ""}${unsaved ? ", with unsaved changes" : ""}`;
}

/** Open a dialog, once `fill` has had the list of files. */
async function show(dialog, fill) {
  await settled();
  toast("");
  const listed = await ask("files");
  if (listed.refused) return toast(sentence(listed.refused), "refusal");
  complain(dialog, "");
  fill(listed);
  if (!dialog.open) dialog.showModal();
}

function onSubmit(dialog, act) {
  one("form", dialog).addEventListener("submit", async (event) => {
    event.preventDefault();
    if (dialog.ariaBusy === "true") return;
    dialog.ariaBusy = true;
    await act(event.target);
    dialog.ariaBusy = false;
  });
}

const finish = (dialog, { refused }) => (refused ? complain(dialog, refused) : dialog.close());

for (const button of all("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

// Opening and discarding.

const open = async (what) => finish(opening, await change("open", what));

/** Whether the work has gone. */
async function discard({ work, title, file }) {
  const what = file ? `the unsaved changes to ${file}` : `“${title || "Untitled"}”, which was never saved`;
  if (!confirm(`Discard ${what}? This cannot be undone.`)) return false;
  const { refused } = await change("discard", { unsaved: work });
  if (refused) toast(sentence(refused), "refusal");
  return !refused;
}

function unsavedRow(each) {
  const name = each.title || "Untitled";
  const time = new Date(each.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const status = each.work === state.view.work ? "open now" : time;
  const about = html("small", {}, `${fileStatus({ ...each, unsaved: true })}; ${each.summary}; ${status}`);
  const opener = html("button", { onclick: () => open({ unsaved: each.work }) }, html("b", {}, name), about);
  const onclick = async () => (await discard(each)) && show(opening, listBoards);
  return html("li", {}, opener, html("button", { onclick, ariaLabel: `Discard ${name}` }, "Discard"));
}

function listBoards({ files, unsaved }) {
  const fileButton = ({ name }) => html("button", { onclick: () => open({ name }) }, name);
  const own = files.filter((file) => !file.shipped).map(fileButton);
  one("#unsaved").hidden = !unsaved.length;
  one("#unsaved ul").replaceChildren(...unsaved.map(unsavedRow));
  one("#own-files").replaceChildren(...(own.length ? own : ["No boards yet."]));
  one("#shipped-files").replaceChildren(...files.filter((file) => file.shipped).map(fileButton));
  one("#upload").reset();
}

one("#open").addEventListener("click", () => show(opening, listBoards));
one("#new").addEventListener("click", () => open({}));
one("#discard").addEventListener("click", () => discard(state.view));
onSubmit(opening, async (form) => finish(opening, await change("upload", new FormData(form))));

// Saving.

const nameBox = one("input", saving);

const askWhere = (name) =>
  show(saving, ({ folder }) => {
    one("#folder").textContent = folder;
    nameBox.value = name ?? state.view.save_as;
    one("#replace").hidden = true;
  });

async function saveAs(name, replacing) {
  const { question, refused } = await change("save", { name, replacing });
  if (!question && !refused) return saving.close();
  await askWhere(name);
  complain(saving, refused ?? `${question.reason} Give another name, or replace it and keep the old one as ${question.aside}.`);
  Object.assign(one("#replace"), { hidden: !question, onclick: () => saveAs(name, question.replacing) });
}

export async function save() {
  if (!(await finishTyping())) return;
  await settled();
  state.view.saves_in_place ? saveAs(state.view.save_as) : askWhere();
}

one("#save").addEventListener("click", save);
one("#save-as").addEventListener("click", () => askWhere());
nameBox.addEventListener("input", () => {
  one("#replace").hidden = true;
  complain(saving, "");
});
onSubmit(saving, () => saveAs(nameBox.value));

// Printing.

const formChoice = one("[name=form]", printing);

/** Only the measures of the chosen form are shown, and so sent. */
function showMeasures() {
  for (const part of all("[data-forms]")) {
    part.hidden = part.disabled = !part.dataset.forms.split(" ").includes(formChoice.value);
  }
}

const askWhatToPrint = (form) =>
  show(printing, ({ themes }) => {
    const choice = one("[name=theme]", printing);
    if (!choice.length) choice.append(...themes.map((name) => new Option(name, name, false, name === "classic")));
    formChoice.value = form;
    showMeasures();
  });

formChoice.addEventListener("change", showMeasures);
one("#print").addEventListener("click", () => askWhatToPrint(formChoice.value === "cards" ? "a4" : formChoice.value));
one("#print-cards").addEventListener("click", () => askWhatToPrint("cards"));
onSubmit(printing, async (form) => {
  const reply = await ask("print", Object.fromEntries(new FormData(form)));
  if (reply.pdf) {
    const stem = state.view.save_as.split("/").at(-1).replace(/\.\w+$/, formChoice.value === "cards" ? "-cards" : "");
    html("a", { href: URL.createObjectURL(reply.pdf), download: `${stem}.pdf` }).click();
    toast(`${stem}.pdf is among your downloads.`);
  }
  finish(printing, { refused: reply.refused ?? reply.warning });
});
