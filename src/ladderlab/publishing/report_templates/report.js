"use strict";

const dataOf = (widget) => JSON.parse(widget.querySelector("script").textContent);
const percent = (chance) => `${Number((100 * chance).toPrecision(4))}%`;
const turns = (value, signDisplay = "auto") =>
  value
    .toLocaleString("en", { minimumFractionDigits: 3, maximumFractionDigits: 3, signDisplay })
    .replace("-", "−");

function animateCloud(widget) {
  const { chances, colours, faintest } = dataOf(widget);
  const slider = widget.querySelector("input");
  const squares = [...widget.querySelectorAll("rect")];
  let pointed = 0;

  function colourOf(chance) {
    const step = Math.floor(colours.length * (1 - Math.log(chance) / Math.log(faintest)));
    return chance ? colours[Math.min(Math.max(step, 0), colours.length - 1)] : "white";
  }

  function show() {
    const now = chances[slider.value];
    squares.forEach((square, index) => square.setAttribute("fill", colourOf(now[index + 1])));
    const detail = pointed ? `Square ${pointed}: ${percent(now[pointed])}.` : "";
    widget.querySelector("output").value =
      `After turn ${slider.value}, ${percent(now.at(-1))} of games have finished. ${detail}`;
  }

  slider.addEventListener("input", show);
  widget.addEventListener("pointerover", (event) => {
    pointed = squares.indexOf(event.target) + 1;
    show();
  });
  show();
}

function explainSweep(widget) {
  const sweep = dataOf(widget);
  const rows = new Map(sweep.start.map((start, row) => [`${start},${sweep.end[row]}`, row]));
  const [from, to] = widget.querySelectorAll("input");
  const map = widget.querySelector(".map");
  const within = (square) => Math.min(Math.max(square, 1), sweep.squares);

  function describe(start, end) {
    const row = rows.get(`${start},${end}`);
    const jump = `${end > start ? "Ladder" : "Snake"} ${start} → ${end}`;
    if (row === undefined) return `No jump can be added from ${start} to ${end}.`;
    if (sweep.mean[row] === null) return `${jump}: the game may never end.`;
    const change = sweep.delta_mean[row] === null ? "" : ` (${turns(sweep.delta_mean[row], "always")})`;
    return `${jump}: mean ${turns(sweep.mean[row])} turns${change}, deviation ${turns(sweep.std[row])}.`;
  }

  function show() {
    const [start, end] = [Number(from.value), Number(to.value)];
    const place = (square) => `${(100 * (within(square) - 0.5)) / sweep.squares}%`;
    Object.assign(map.querySelector("i").style, { left: place(start), bottom: place(end) });
    widget.querySelector("output").value = describe(start, end);
  }

  function point(event) {
    const box = map.getBoundingClientRect();
    from.value = within(Math.ceil((sweep.squares * (event.clientX - box.left)) / box.width));
    to.value = within(Math.ceil((sweep.squares * (box.bottom - event.clientY)) / box.height));
    show();
  }

  map.addEventListener("pointermove", point);
  map.addEventListener("pointerdown", point);
  widget.addEventListener("input", show);
  show();
}

document.querySelectorAll(".cloud").forEach(animateCloud);
document.querySelectorAll(".sweep").forEach(explainSweep);
