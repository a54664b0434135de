// Each widget takes its element and its data, and gives the function that shows its inputs' answer.

const percent = (chance) => `${Number((100 * chance).toPrecision(4))}%`;
const turns = (value, signDisplay = "auto") =>
  value
    .toLocaleString("en", { minimumFractionDigits: 3, maximumFractionDigits: 3, signDisplay })
    .replace("-", "−");

function cloud(widget, { chances, finished, colours, faintest }) {
  const slider = widget.querySelector("input");
  const squares = all(".squares polygon", widget);
  let pointed = 0;

  function colourOf(chance) {
    const step = Math.floor(colours.length * (1 - Math.log(chance) / Math.log(faintest)));
    return chance ? colours[Math.min(Math.max(step, 0), colours.length - 1)] : "white";
  }

  function show() {
    const now = chances[slider.value];
    squares.forEach((square, index) => square.setAttribute("fill", colourOf(now[index + 1])));
    const detail = pointed ? `Square ${pointed}: about ${percent(now[pointed])}.` : "";
    widget.querySelector("output").value =
      `After turn ${slider.value}, ${percent(finished[slider.value])} of one player's games have finished. ${detail}`;
  }

  widget.addEventListener("pointerover", (event) => {
    pointed = squares.indexOf(event.target) + 1;
    show();
  });
  return show;
}

function replay(widget, { moments, colours, view }) {
  const [slider, button, svg] = ["input", "button", "svg"].map((tag) => widget.querySelector(tag));
  svg.setAttribute("viewBox", view);
  const tokens = colours.map((colour, seat) => {
    const counter = `<circle r="30" fill="${colour}"/><text y="13">${seat + 1}</text>`;
    svg.insertAdjacentHTML("beforeend", `<g class="token">${counter}</g>`);
    return svg.lastElementChild;
  });
  let timer = null;

  function show() {
    const { places, status } = moments[slider.value];
    places.forEach(([x, y], seat) => {
      tokens[seat].style.transform = `translate(${x + 34 * seat - 17}px, ${y + 14}px)`;
    });
    widget.querySelector("output").value = `${status}.`;
  }

  function stop() {
    clearTimeout(timer);
    [timer, button.textContent] = [null, "Play"];
  }

  function playFrom(moment) {
    if (moment === moments.length) return stop();
    [slider.value, button.textContent] = [moment, "Pause"];
    show();
    timer = setTimeout(playFrom, moments[moment].pause, moment + 1);
  }

  button.addEventListener("click", () => (timer ? stop() : playFrom((Number(slider.value) + 1) % moments.length)));
  slider.addEventListener("input", stop);
  return show;
}

function sweep(widget, data) {
  const [from, to] = all("input", widget);
  const map = widget.querySelector(".map");
  const within = (square) => Math.min(Math.max(square, 1), data.squares);

  function whyNot(start, end) {
    if (![start, end].every(Number.isInteger)) return "Each square must be a whole number.";
    const off = [start, end].find((square) => square !== within(square));
    if (off !== undefined) return `Square ${off} is off the board, which runs from 1 to ${data.squares}.`;
    if (start === end) return "It would end where it starts.";
    return data.no_start[start] ?? data.no_end[end] ?? "The board's rules leave no room for it.";
  }

  function describe(start, end) {
    if (isNaN(start) || isNaN(end)) return "Type the two squares that the jump would join.";
    const row = data.ends[start]?.indexOf(end) ?? -1;
    if (row < 0) return `No jump can be added from ${start} to ${end}. ${whyNot(start, end)}`;
    const jump = `${end > start ? "Ladder" : "Snake"} ${start} → ${end}`;
    if (data.mean[start][row] === null) return `${jump}: the game may never end.`;
    const [mean, deviation] = [data.mean, data.std].map((values) => values[start][row] / 1000);
    const change = data.own_mean === null ? "" : ` (${turns(mean - data.own_mean, "exceptZero")})`;
    return `${jump}: mean ${turns(mean)} turns${change}, standard deviation ${turns(deviation)}.`;
  }

  function show() {
    const [start, end] = [from.valueAsNumber, to.valueAsNumber];
    const place = (square) => `${(100 * (within(square) - 0.5)) / data.squares}%`;
    Object.assign(map.querySelector("i").style, { left: place(start), bottom: place(end) });
    widget.querySelector("output").value = describe(start, end);
  }

  function pairUnder({ clientX, clientY }) {
    const box = map.getBoundingClientRect();
    const shares = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    return shares.map((share) => within(Math.ceil(data.squares * share)));
  }

  // Pointing only looks. It takes a click to replace what the reader typed.
  const pointed = widget.querySelector(".pointed");
  map.addEventListener("pointermove", (event) => {
    pointed.textContent = `Under the pointer: ${describe(...pairUnder(event))}`;
  });
  map.addEventListener("pointerleave", () => (pointed.textContent = ""));
  map.addEventListener("click", (event) => {
    [from.value, to.value] = pairUnder(event);
    show();
  });
  return show;
}

function unpack(element) {
  const zipped = new Blob([bytesOf(element.dataset.packed)]).stream();
  return new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).json();
}

async function wake(widget) {
  if (widget.dataset.drawing) {
    const drawing = document.getElementById(widget.dataset.drawing);
    widget.querySelector(".stage").innerHTML = await unpack(drawing);
  }
  const show = { cloud, replay, sweep }[widget.dataset.kind](widget, await unpack(widget));
  widget.addEventListener("input", show);
  // After Back, a browser refills the inputs late, and tells nobody.
  addEventListener("pageshow", () => setTimeout(show));
  show();
}

for (const widget of all(".widget")) {
  const fold = widget.closest("details");
  if (fold.open) wake(widget);
  else fold.addEventListener("toggle", () => wake(widget), { once: true });
}
