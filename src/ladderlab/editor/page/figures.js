// Asking for each card's figures after an edit, and showing them. All come worded from the server.

import { all, html, one, sentence, svg } from "./dom.js";
import { drawTraps } from "./picture.js";
import { ask, onView, state } from "./server.js";

const ORDINALS = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinal = (n) => n + ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(n)];
const PAUSE = 400; // milliseconds without an edit, before races are played for a crowd
let asking = new AbortController();
/** Each card's figures for the board as it is, once they have come, and as it was before the last change. */
let [now, before] = [{}, {}];
let shownChange = {};

const sinceBefore = (was, is) => (!was || !is ? "" : `Before the last change: ${was === is ? "the same" : was}`);

function showLength(length) {
  drawTraps(length?.traps, length?.causes);
  one("#turns-before").textContent = sinceBefore(before.length?.mean, length?.mean);
  one("#glance").classList.toggle("alerted", !!length?.alert);
  one("#chart").toggleAttribute("hidden", !length?.bars?.length);
  if (!length?.bars?.length) return;
  const shown = [length, before.length].filter((each) => each?.bars);
  const turns = Math.max(length.bars.length * length.turns_per_bar, 1);
  const top = Math.max(...shown.flatMap(({ bars }) => bars));
  const x = (turn) => Math.min(Math.max((300 * turn) / turns, 0), 300);

  function outline({ bars, turns_per_bar }) {
    const steps = bars.map((chance, n) => `V${76 - (72 * chance) / top}H${x((n + 1) * turns_per_bar)}`);
    return `M0 76${steps.join("")}V76`;
  }

  const rough = 10 ** Math.floor(Math.log10(turns / 2));
  const step = Math.max([1, 2, 5, 10].map((n) => n * rough).find((n) => turns / n <= 6), 1);
  const ticks = Array.from({ length: Math.floor((0.8 * turns) / step) }, (_, n) => (n + 1) * step);
  one("#chart").replaceChildren(
    ...shown.map((each) => svg("path", { d: outline(each), class: each === length ? "now" : "before" })),
    ...ticks.map((turn) => svg("text", { x: x(turn + 0.5), y: 89 }, turn.toLocaleString("en"))),
    svg("text", { x: 300, y: 89, class: "last" }, "turns"),
    svg("text", { x: 300, y: 10, class: "last" }, shown.length > 1 ? "dotted: before the last change" : ""),
  );
  one("#chart").ariaLabel = `The chance of each length. Half of games are over by: ${length.median}.`;
}

function showRace(race) {
  const minutes = (figures) => figures?.interval || figures?.minutes;
  for (const place of all(".minutes-before")) place.textContent = sinceBefore(minutes(before.race), minutes(race));
  one("#glance").classList.toggle("timeless", !race);
  if (!race) return;
  const best = Math.max(...race.chances, 1e-9);
  const rows = race.seats.map((words, seat) => {
    const bar = html("i");
    bar.style.width = `${(100 * race.chances[seat]) / best}%`;
    return html("li", {}, html("span", {}, ordinal(seat + 1)), html("span", {}, bar), html("b", {}, words));
  });
  const nobody = html("li", {}, html("span", {}, "nobody"), html("span"), html("b", {}, race.nobody));
  one("#seats").replaceChildren(...rows, ...(race.nobody ? [nobody] : []));
}

const CARDS = { length: showLength, race: showRace, excitement() {}, crowd() {} };

async function refresh(kind, signal, after) {
  const card = one(`#${kind}`);
  const places = all(`[data-figure^="${kind}."]`);
  for (const part of [card, ...places]) part.ariaBusy = true;
  await after;
  const { figures, refused, work, revision, superseded } = await ask("figures", { kind }, signal);
  if (signal.aborted) return; // a newer board has come since
  if (superseded || (figures && (work !== state.view.work || revision !== state.view.revision))) {
    await ask("view"); // another window is at work
    return signal.aborted || setTimeout(() => signal.aborted || refresh(kind, signal), 1000);
  }
  for (const place of places) {
    place.textContent = figures?.[place.dataset.figure.split(".")[1]] ?? "";
  }
  const problem = refused ?? figures.problem;
  one(".problem", card).textContent = problem ? sentence(problem) : "";
  card.classList.toggle("refused", !!(problem || figures.absent));
  card.classList.toggle("simulated", figures?.method === "simulated");
  CARDS[kind]((now[kind] = figures));
  for (const part of [card, ...places]) part.ariaBusy = false;
}

onView(({ settings, work, revision, typing, several_tokens }, isNew) => {
  if (!isNew) return;
  const change = typing ?? revision; // a value that is still being typed is one change
  if (work !== shownChange.work) before = {};
  else if (change !== shownChange.change) before = now;
  [now, shownChange] = [{}, { work, change }];
  asking.abort();
  asking = new AbortController();
  drawTraps();
  const length = refresh("length", asking.signal);
  const race = refresh("race", asking.signal);
  // Excitement takes the longest, so it must not compete; nor compile the player of several tokens again.
  const first = several_tokens ? race : length;
  refresh("excitement", asking.signal, first);
  one("#crowd").hidden = settings.players <= 2;
  for (const place of all(".players")) place.textContent = settings.players;
  if (settings.players > 2) refresh("crowd", asking.signal, first.then(() => new Promise((go) => setTimeout(go, PAUSE))));
});
