// Drawing the board. The server says where each square is and what is written on it.

import { all, html, one, svg } from "./dom.js";
import { state } from "./server.js";
import { jumpShape } from "./shapes.js";

const SIDE = 100;
const REACH = 0.85 * SIDE; // from a square's middle, so that the gaps in a track count as its squares
const picture = one("#board svg");

const centreOf = (square) => state.view.layout.centres[square];
const outlineOf = (square) => state.view.layout.outlines[square].join(" ");

/** Where a jump touches a square: clear of the number. */
function spotOn(square) {
  const [x, y] = centreOf(square);
  return [x + 8, y + 12];
}

export function drawBoard({ layout, jumps, seats, no_layout }) {
  one("#board").hidden = one("#keys").hidden = !layout;
  Object.assign(one("#no-layout"), { hidden: !!layout, textContent: `${no_layout} Edit it with the tools.` });
  const starts = Object.entries(seats).map(([square, players]) => ["", [Number(square)], `Player ${players} starts here`]);
  one("#key").replaceChildren(...[...starts, ...(layout?.key ?? [])].map(keyEntry));
  if (!layout) return;
  picture.setAttribute("viewBox", layout.box);
  one("#squares").replaceChildren(
    ...layout.fills.map((fill, n) => svg("polygon", { points: outlineOf(n), fill, "data-square": n })),
  );
  one("#way").replaceChildren(
    ...layout.shapes.map(([corners, fill, stroke]) => svg("polygon", { points: corners.join(" "), fill, stroke })),
  );
  one("#writing").replaceChildren(
    ...layout.writing.map(([kind, words, x, y, size]) =>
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

export const drawCursor = (square) => one("#cursor").setAttribute("points", outlineOf(square));

/** Stripes where there is no way to the finish, and a ring round what is to blame. */
export function drawTraps(traps = [], causes = []) {
  const marks = (squares, name) =>
    state.view.layout ? squares.map((n) => svg("polygon", { points: outlineOf(n), [name]: n })) : [];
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
    const [x, y] = centreOf(square);
    const words = outcome < 1000 ? outcome.toFixed(1) : outcome.toExponential(0);
    return [svg("text", { x, y: y + 32, "data-mean": square }, words)];
  }

  function star(square) {
    const [x, y] = centreOf(square);
    return svg("text", { x: x + 32, y: y - 16, "data-shortest": square }, "★");
  }

  all("#squares polygon").forEach((tile, n) => (tile.style.fill = shading ? colour(shading.outcomes[n]) : ""));
  one("#means").replaceChildren(...(shading ? [...shading.outcomes.flatMap(figure), ...shading.shortest.map(star)] : []));
}

/** Each square that is drawn, with the way to it from a point, the nearest first. */
function squaresFrom([x, y]) {
  const { centres, outlines } = state.view.layout;
  return centres
    .map(([toX, toY], square) => ({ square, dx: toX - x, dy: toY - y, distance: Math.hypot(toX - x, toY - y) }))
    .filter(({ square }) => outlines[square].length)
    .sort((a, b) => a.distance - b.distance);
}

function squareAt([x, y]) {
  const [near, tiles, box] = [squaresFrom([x, y]), one("#squares").children, picture.viewBox.baseVal];
  if (x < box.x || x > box.x + box.width || y < box.y || y > box.y + box.height) return null;
  const inside = near.slice(0, 4).find(({ square }) => tiles[square].isPointInFill(new DOMPoint(x, y)));
  return inside?.square ?? (near[0].distance < REACH ? near[0].square : null);
}

function pointUnder({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
  return [x, y];
}

export const squareUnder = (event) => squareAt(pointUnder(event));

export const squareWidth = () => SIDE * picture.getScreenCTM().a;

/** The starts of the jumps that are drawn under the pointer, the topmost first. */
export function startsUnder({ clientX, clientY }) {
  const drawn = document.elementsFromPoint(clientX, clientY).map((part) => part.closest("[data-start]"));
  return drawn.filter(Boolean).map(({ dataset }) => Number(dataset.start));
}

/** The square that lies from `square` as one place of the pointer does from another, or null. */
export function squareShifted(square, from, to) {
  const [a, b] = [from, to].map(pointUnder);
  return squareAt(centreOf(square).map((at, axis) => at + b[axis] - a[axis]));
}

/** The nearest square that way, where the next on the track and the one before count as nearer. */
export function squareBeside(square, across, down) {
  const isAhead = ({ dx, dy, distance }) => dx * across + dy * down > 0.7 * distance;
  const remoteness = (each) => each.distance * ({ [square + 1]: 0.7, [square - 1]: 0.75 }[each.square] ?? 1);
  const ahead = squaresFrom(centreOf(square)).filter(isAhead);
  return ahead.sort((a, b) => remoteness(a) - remoteness(b))[0]?.square ?? square;
}
