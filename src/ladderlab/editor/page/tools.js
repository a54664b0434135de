// The tabs: the chosen square, the list of jumps and the designer.

import { all, askIn, buttonFor, html, nameOf, one, refill } from "./dom.js";
import { jumpsOn, onSelect, pickUp, select, selected } from "./selection.js";
import { ask, change, edit, onView, state } from "./server.js";

const tabs = all("[role=tab]");

function showTab(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    one(`#${tab.getAttribute("aria-controls")}`).hidden = tab !== chosen;
  }
}

tabs.forEach((tab, index) => {
  tab.addEventListener("click", () => showTab(tab));
  tab.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = tabs.at((index + step) % tabs.length);
    showTab(next);
    next.focus();
  });
});
showTab(tabs[0]);

// Jumps.

one("#new-jump").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!(await edit({ kind: "jump", ...Object.fromEntries(new FormData(event.target)) }))) return;
  event.target.reset();
  event.target.elements.start.focus();
});

const askNewEnds = (jump) =>
  askIn(one("#move-dialog"), `Move ${nameOf(jump).toLowerCase()}`, jump, (ends) =>
    change("edit", { kind: "jump", ...ends, replacing: jump.start }),
  );

function jumpRow(jump, move) {
  const name = nameOf(jump);
  const button = (words, onclick) => buttonFor(name, words, onclick);
  const pin = button("Pin", () => edit({ kind: "pin", start: jump.start }));
  pin.setAttribute("aria-pressed", jump.pinned);
  const remove = button("Remove", () => edit({ kind: "remove", start: jump.start }));
  const label = html("span", { className: jump.end > jump.start ? "ladder" : "snake" }, name);
  return html("li", {}, label, button("Move", () => move(jump)), pin, remove);
}

const listJumps = (list, jumps, move) => refill(list, jumps, () => jumps.map((jump) => jumpRow(jump, move)));

onSelect(() => {
  const { layout } = state.view;
  const touching = jumpsOn(selected);
  listJumps(one("#touching"), touching, (jump) => (state.view.layout ? pickUp(selected, jump) : askNewEnds(jump)));
  if (document.activeElement !== one("#selected")) one("#selected").value = selected;
  one("#draw").hidden = !layout || !selected || touching[0]?.start === selected;
  one("#effects").disabled = !selected;
});
one("#selected").addEventListener("input", ({ target }) => target.value && select(Math.round(target.valueAsNumber)));
one("#selected").addEventListener("blur", ({ target }) => (target.value = selected));
one("#draw").addEventListener("click", () => pickUp(selected));
one("#clear").addEventListener("click", () => edit({ kind: "clear" }));

// The designer.

let looking = null;

one("#goal").addEventListener("submit", (event) => {
  event.preventDefault();
  const { target, tidy, exciting } = event.target.elements;
  const given = Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value.trim()));
  edit({ kind: "design", goal: { ...given, target: target.value, tidy: tidy.checked, exciting: exciting.checked } });
});
one("#cancel").addEventListener("click", () => edit({ kind: "cancel" }));

function showDesigner({ design, jumps, several_tokens }) {
  [one("#designer").hidden, one("#no-designer").hidden] = [several_tokens, !several_tokens];
  const pins = jumps.filter((jump) => jump.pinned).length;
  const others = pins < jumps.length ? ", and replaces the rest" : "";
  one("#pins").textContent = pins
    ? `It keeps the ${pins} that you pinned${others}.`
    : jumps.length ? "Pin any that you like first: it replaces the rest." : "";
  const [start, cancel, bar] = ["#design", "#cancel", "#progress"].map((part) => one(part));
  const hadFocus = [start, cancel].includes(document.activeElement);
  if (design.running && !start.disabled) showTab(one("[aria-controls=designer-tab]")); // as after a reload
  [start.disabled, cancel.disabled, bar.hidden] = [design.running, !design.running, !design.running];
  if (hadFocus) (design.running ? cancel : start).focus();
  design.progress ? (bar.value = design.progress) : bar.removeAttribute("value");
  const stage = design.progress ? "Searching…" : "Getting ready. The first time can take a minute.";
  const words = design.running ? stage : design.outcome;
  if (one("#outcome").textContent !== words) one("#outcome").textContent = words;
  clearTimeout(looking);
  if (design.running) looking = setTimeout(ask, 300, "view");
}

onView((view, isNew) => {
  showDesigner(view);
  if (!isNew) return;
  listJumps(one("#jumps"), view.jumps, askNewEnds);
  one("#clear").disabled = view.jumps.every((jump) => jump.pinned);
  one("#instructions").replaceChildren(...view.instructions.map((words) => html("li", {}, words)));
});
