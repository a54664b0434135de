// Choosing squares, and drawing and moving jumps: by mouse, by finger or by keys.

import { nameOf, one, sentence } from "./dom.js";
import * as picture from "./picture.js";
import { ask, edit, onView, settled, state } from "./server.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HOLD = 400; // milliseconds that a finger must rest before it drags, and does not scroll
const board = one("#board");
const selectionListeners = [];

export let selected = 1;
/** `{jump, part, origin, shading}` while a jump is being moved. `part` is "start", "end" or "body". */
let moving = null;
/** `{event, square, jump, isDrag, hasTravelled, latest}` from when a pointer goes down until it comes up. */
let press = null;

export const onSelect = (listener) => selectionListeners.push(listener);
export const jumpsOn = (square) => [
  ...state.view.jumps.filter(({ start }) => start === square),
  ...state.view.jumps.filter(({ end }) => end === square),
];

/** The jump as it would be if it were put down here, or null if an end would be off the board. */
function asMoved() {
  const { jump, part, origin } = moving;
  if (part !== "body") return { start: jump?.start ?? origin, end: jump?.end, [part]: selected };
  const [start, end] = [jump.start, jump.end].map((square) => picture.squareShifted(square, press.event, press.latest));
  return start === null || end === null ? null : { start, end };
}

export function select(square) {
  selected = Math.min(Math.max(square, 0), state.view.squares);
  if (state.view.layout) {
    picture.drawCursor(selected);
    picture.drawGhost(moving && asMoved(), moving?.jump?.start);
  }
  one("#readout").textContent = moving ? describeMove() : describeSquare();
  one("#table").classList.toggle("moving", !!moving);
  if (!moving) for (const listener of selectionListeners) listener();
}

function describeSquare() {
  const { labels, orders, seats, layout } = state.view;
  const starting = seats[selected] && `player ${seats[selected]} starts here`;
  const parts = [...jumpsOn(selected).map(nameOf), labels[selected], orders[selected], starting].filter(Boolean);
  const name = selected ? `Square ${selected}` : "The start";
  if (parts.length) return `${name}: ${parts.join("; ")}.`;
  if (!layout) return "";
  const drag = matchMedia("(pointer: coarse)").matches ? "Hold a square, then drag" : "Drag from one square";
  return `${name}. ${drag} to another: onwards for a ladder, back for a snake.`;
}

function describeMove() {
  const outcome = moving.shading?.outcomes[selected];
  if (selected === moving.origin && !moving.jump) return "Now choose where it ends.";
  if (!asMoved()) return "An end would be off the board.";
  if (typeof outcome === "string") return sentence(outcome);
  const name = nameOf(asMoved());
  if (outcome === undefined) return `${name}. ${moving.problem ?? ""}`;
  if (outcome === null) return `${name}: a game might never end.`;
  const { now, quantity } = moving.shading;
  const gap = now === null ? "" : ` (${outcome < now - 0.005 ? "−" : "+"}${Math.abs(outcome - now).toFixed(2)})`;
  return `${name}: the ${quantity} would be ${outcome.toFixed(2)} turns${gap}.`;
}

/** Take up the part of `jump` that is on `square`; with no jump, begin one there. */
export async function pickUp(square, jump) {
  const part = jump?.start === square ? "start" : !jump || jump.end === square ? "end" : "body";
  const mine = (moving = { jump, part, origin: square });
  board.focus({ preventScroll: press !== null });
  select(square ?? selected); // a body may be taken between squares
  if (part === "body") return;
  await settled();
  const fixed = jump?.[part === "end" ? "start" : "end"] ?? square;
  const shading = await ask("shading", { fixed, moving: part, replacing: jump?.start });
  if (moving !== mine || shading.superseded) return;
  if (shading.refused) moving.problem = sentence(shading.refused);
  else picture.drawShading((moving.shading = shading));
  select(selected);
}

function letGo(square) {
  moving = press = null;
  picture.drawShading(null);
  select(square);
}

const putBack = () => letGo(moving?.origin ?? selected);

function putDown() {
  if ((selected === moving.origin && moving.part !== "body") || !asMoved()) return putBack();
  edit({ kind: "jump", ...asMoved(), replacing: moving.jump?.start });
  letGo(selected);
}

// A press is a click until it has travelled. Then a mouse drags; a finger scrolls, unless it rested first.

const isFinger = (event) => event.pointerType === "touch";

/** What a press takes up: the jump that is drawn under the pointer, or else one that ends on its square. */
function jumpUnder(event, square) {
  const drawn = picture.startsUnder(event).map((start) => jumpsOn(start)[0]);
  return drawn.find((jump) => jumpsOn(square).includes(jump)) ?? drawn[0] ?? jumpsOn(square)[0];
}

function startDrag() {
  press.isDrag = true;
  if (!moving) pickUp(press.square, press.jump);
}

function abandonPress() {
  if (press?.isDrag) putBack();
  press = null;
}

board.addEventListener("pointerdown", (event) => {
  abandonPress(); // a second finger means a pinch
  const square = picture.squareUnder(event);
  const jump = jumpUnder(event, square);
  if (!event.isPrimary || event.button !== 0 || (square === null && (moving || !jump))) return;
  board.focus({ preventScroll: true }); // first, so that what is being typed is sent
  board.setPointerCapture(event.pointerId);
  const mine = (press = { event, square, jump, latest: event });
  if (isFinger(event)) setTimeout(() => press === mine && startDrag(), HOLD);
  else select(square ?? selected);
});

board.addEventListener("pointermove", (event) => {
  if (!event.isPrimary || !state.view?.layout) return;
  const square = picture.squareUnder(event);
  if (press && !press.hasTravelled) {
    const distance = Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY);
    if (distance < Math.max(picture.squareWidth() / 3, 8)) return;
    // By the events' own times, because a busy page may run the timer first.
    if (isFinger(event) && event.timeStamp - press.event.timeStamp < HOLD) return abandonPress();
    press.hasTravelled = true;
    startDrag();
  }
  if (isFinger(event) && !press) return;
  if (press) press.latest = event;
  if (!moving) board.classList.toggle("over-jump", !!jumpUnder(event, square));
  else if (moving.part === "body" || (square !== null && square !== selected)) select(square ?? selected);
});

board.addEventListener("pointerup", (event) => {
  if (!event.isPrimary || !press) return;
  const square = press.hasTravelled ? picture.squareUnder(event) : press.square;
  if (square === null && moving?.part !== "body") return putBack();
  select(square ?? selected);
  if (moving) putDown();
  press = null;
});

board.addEventListener("pointercancel", abandonPress);
board.addEventListener("touchmove", (event) => press?.isDrag && event.preventDefault(), { passive: false });
board.addEventListener("contextmenu", (event) => press && event.preventDefault()); // a long press asks for one

board.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [jump] = jumpsOn(selected);
  const canChange = jump && !moving && !event.repeat; // a key held down acts once
  if (event.key in ARROWS) select(picture.squareBeside(selected, ...ARROWS[event.key]));
  else if (["Enter", " "].includes(event.key)) event.repeat || (moving ? putDown() : pickUp(selected, jump));
  else if (["Delete", "Backspace"].includes(event.key) && canChange) edit({ kind: "remove", start: jump.start });
  else if (event.key.toLowerCase() === "p" && canChange) edit({ kind: "pin", start: jump.start });
  else return;
  event.preventDefault();
});

// A move that was begun and left must not be finished by some later click on the board.
addEventListener("keydown", ({ key }) => key === "Escape" && moving && putBack());
addEventListener("focusin", ({ target }) => moving && !target.closest("#table") && putBack());
one("#put-back").addEventListener("click", () => {
  putBack();
  board.focus();
});

let drawnGrid = "";

onView((view, isNew) => {
  if (!isNew) return;
  picture.drawBoard(view);
  const grid = `${view.work} ${view.squares} ${view.layout?.centres}`;
  const isGone = (jump) => jump && !view.jumps.some(({ start, end }) => start === jump.start && end === jump.end);
  const isStale = grid !== drawnGrid || isGone(moving?.jump ?? press?.jump);
  drawnGrid = grid;
  if (isStale) return letGo(selected); // the pointer is no longer on what it pressed
  const over = selected;
  if (moving) pickUp(moving.origin, moving.jump); // the shading was for the board as it had been
  select(over);
});
