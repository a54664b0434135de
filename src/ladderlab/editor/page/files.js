// The dialogs: opening, saving and printing.

import { all, html, one, sentence, toast } from "./dom.js";
import { ask, change, edit, settled, state } from "./server.js";

const [opening, saving, printing] = ["open", "save", "print"].map((name) => one(`#${name}-dialog`));

function complain(dialog, message) {
  one(".problem", dialog).textContent = message ? sentence(message) : "";
  if (message) one(".problem", dialog).scrollIntoView({ block: "nearest" });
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

// Opening.

function fileButton({ name }) {
  return html("button", { onclick: async () => finish(opening, await change("open", { name })) }, name);
}

one("#open").addEventListener("click", () =>
  show(opening, ({ files }) => {
    const own = files.filter((file) => !file.shipped).map(fileButton);
    one("#own-files").replaceChildren(...(own.length ? own : ["No boards yet."]));
    one("#shipped-files").replaceChildren(...files.filter((file) => file.shipped).map(fileButton));
    one("#upload").reset();
  }),
);
one("#new").addEventListener("click", () => {
  opening.close();
  edit({ kind: "new" });
});
onSubmit(opening, async (form) => finish(opening, await ask("upload", new FormData(form))));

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
  if (!question && !refused) {
    saving.close();
    return toast(state.view.notice);
  }
  await askWhere(name);
  complain(saving, refused ?? `${question.reason} Replace it, which keeps the old one beside it, or give another name.`);
  Object.assign(one("#replace"), { hidden: !question, onclick: () => saveAs(name, question.replacing) });
}

export async function save() {
  const box = document.activeElement;
  box.blur(); // so that what is being typed is sent first
  box.focus();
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

one("#print").addEventListener("click", () =>
  show(printing, ({ themes }) => {
    const choice = one("[name=theme]", printing);
    if (!choice.length) choice.append(...themes.map((name) => new Option(name, name, false, name === "classic")));
  }),
);
onSubmit(printing, async (form) => {
  const reply = await ask("print", Object.fromEntries(new FormData(form)));
  if (reply.pdf) {
    const stem = state.view.save_as.split("/").at(-1).replace(/\.\w+$/, "");
    html("a", { href: URL.createObjectURL(reply.pdf), download: `${stem}.pdf` }).click();
    toast(`${stem}.pdf is among your downloads.`);
  }
  finish(printing, { refused: reply.refused ?? reply.warning });
});
