// Drawing the board. The server says where each square is and what is written on it.

import { all, html, one, svg } from "./dom.js";
import { state } from "./server.js";
import { jumpShape } from "./shapes.js";

const SIDE = 100;
const PAD = 56; // the height of the start, which lies under square 1
const picture = one("#board svg");

function boxOf(square) {
  const [x, y] = state.view.layout.centres[square];
  return { x: x - SIDE / 2, y: y - SIDE / 2, width: SIDE, height: square ? SIDE : PAD };
}

/** Where a jump touches a square: clear of the number. */
function spotOn(square) {
  const { x, y, height } = boxOf(square);
  return [x + 58, y + 0.62 * height];
}

export function drawBoard({ layout, jumps, no_layout }) {
  one("#board").hidden = one("#keys").hidden = !layout;
  Object.assign(one("#no-layout"), { hidden: !!layout, textContent: `${no_layout} Edit it with the tools.` });
  one("#key").replaceChildren(...(layout?.key ?? []).map(keyEntry));
  if (!layout) return;
  picture.setAttribute("viewBox", `-4 -4 ${layout.width + 8} ${layout.height + PAD + 8}`);
  one("#squares").replaceChildren(
    ...["#fffdf6", ...layout.fills].map((fill, n) => svg("rect", { ...boxOf(n), fill, "data-square": n })),
  );
  const start = ["number", "Start", SIDE / 2, layout.height + 36, 24];
  one("#writing").replaceChildren(
    ...[start, ...layout.writing].map(([kind, words, x, y, size]) =>
      svg("text", { x, y, "font-size": size, class: kind }, words),
    ),
  );
  one("#drawn").replaceChildren(...jumps.toSorted((a, b) => b.end - b.start - (a.end - a.start)).map(drawnJump));
}

function keyEntry([letter, squares, label]) {
  const where = squares.map((square) => square || "Start").join(", ");
  return html("li", {}, html("b", {}, letter ? `${letter} (${where})` : where), " ", label);
}

function drawnJump(jump) {
  const ends = [jump.start, jump.end].map(spotOn);
  const handles = ends.map(([cx, cy]) => svg("circle", { cx, cy, r: 27, class: "handle" }));
  const [x, y] = ends[0];
  const pin = svg("path", {
    d: "M0 0l-9 -16a12 12 0 1 1 18 0z",
    transform: `translate(${x + 22} ${y - 14})`,
    class: "pin",
  });
  const grip = svg("path", { d: `M${ends[0]}L${ends[1]}`, class: "grip" }); // a ladder is mostly holes
  const parts = [grip, ...handles, jumpShape(jump, ...ends), ...(jump.pinned ? [pin] : [])];
  return svg("g", { "data-start": jump.start }, ...parts);
}

export function drawCursor(square) {
  for (const [name, value] of Object.entries(boxOf(square))) one("#cursor").setAttribute(name, value);
}

/** Stripes where there is no way to the finish, and a ring round what is to blame. */
export function drawTraps(traps = [], causes = []) {
  const marks = (squares, name) =>
    state.view.layout ? squares.map((n) => svg("rect", { ...boxOf(n), [name]: n })) : [];
  one("#traps").replaceChildren(...marks(traps, "data-trap"), ...marks(causes, "data-cause"));
}

/** The jump that is being moved, in place of the one that starts on `replacing`. */
export function drawGhost(jump, replacing) {
  const shown = jump && jump.start !== jump.end;
  one("#ghost").replaceChildren(...(shown ? [jumpShape(jump, spotOn(jump.start), spotOn(jump.end))] : []));
  for (const drawn of one("#drawn").children) {
    drawn.classList.toggle("lifted", Number(drawn.dataset.start) === replacing);
  }
}

/** Colour each square by what the mean would become there, or take the colours away. */
export function drawShading(shading) {
  const means = shading?.outcomes.filter((outcome) => typeof outcome === "number") ?? [];
  const now = shading?.now ?? Math.min(...means);
  const change = (mean) => Math.log(mean / now); // so that half and double are equally strong
  const strongest = Math.max(...means.map((mean) => Math.abs(change(mean))), 0.01);

  function colour(outcome) {
    if (typeof outcome !== "number") return outcome === null ? "var(--endless)" : "var(--barred)";
    const strength = 100 * (Math.abs(change(outcome)) / strongest) ** 0.7;
    return `color-mix(in oklab, var(--${outcome < now ? "shorter" : "longer"}) ${strength}%, white)`;
  }

  function figure(outcome, square) {
    if (typeof outcome !== "number") return [];
    const { x, y, height } = boxOf(square);
    const words = outcome < 1000 ? outcome.toFixed(1) : outcome.toExponential(0);
    return [svg("text", { x: x + (square ? 50 : 140), y: y + height - 16, "data-mean": square }, words)];
  }

  function star(square) {
    const { x, y } = boxOf(square);
    return svg("text", { x: x + 82, y: y + 34, "data-shortest": square }, "★");
  }

  all("#squares rect").forEach((rect, n) => (rect.style.fill = shading ? colour(shading.outcomes[n]) : ""));
  one("#means").replaceChildren(...(shading ? [...shading.outcomes.flatMap(figure), ...shading.shortest.map(star)] : []));
}

function squareAt(x, y) {
  const inside = (box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
  const square = state.view.layout.centres.findIndex((_, n) => inside(boxOf(n)));
  return square < 0 ? null : square;
}

export function squareUnder({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
  return squareAt(x, y);
}

export const squareWidth = () => SIDE * picture.getScreenCTM().a;

/** The starts of the jumps that are drawn under the pointer, the topmost first. */
export function startsUnder({ clientX, clientY }) {
  const drawn = document.elementsFromPoint(clientX, clientY).map((part) => part.closest("[data-start]"));
  return drawn.filter(Boolean).map(({ dataset }) => Number(dataset.start));
}

/** The square that lies from `square` as `to` does from `from`, or null. */
export function squareShifted(square, from, to) {
  const [at, a, b] = [square, from, to].map(boxOf);
  return squareAt(at.x + 1 + b.x - a.x, at.y + 1 + b.y - a.y);
}

export function squareBeside(square, across, down) {
  const { x, y } = boxOf(square);
  return squareAt(x + 1 + SIDE * across, y + 1 + SIDE * down) ?? square;
}
