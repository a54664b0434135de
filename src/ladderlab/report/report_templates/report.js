const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// The menu, and links into closed folds.

const menuButton = document.querySelector("nav button");
const showMenu = (shown) => menuButton.setAttribute("aria-expanded", shown);

function reveal(hash) {
  let target = null;
  try {
    target = document.getElementById(decodeURIComponent(hash.slice(1)));
  } catch {} // a mistyped address leads nowhere
  if (target?.matches("section")) target.firstElementChild.open = true;
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  return target;
}

function markCurrentSection() {
  const current = all("section").findLast((s) => s.getBoundingClientRect().top < innerHeight / 3);
  for (const entry of all("#menu > li")) {
    entry.classList.toggle("current", entry.firstElementChild.hash === `#${current?.id}`);
  }
}

/** Which folds are open is kept with this step of the history, so that Back finds them so. */
function keepFolds() {
  history.replaceState({ open: all("details[open]").map((fold) => fold.id) }, "");
}

menuButton.addEventListener("click", () => showMenu(menuButton.getAttribute("aria-expanded") === "false"));
addEventListener("keydown", (event) => event.key === "Escape" && showMenu(false));
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const row = link?.closest("tr");
  if (row) history.replaceState(history.state, "", `#${encodeURIComponent(row.id)}`); // for Back
  if (link) reveal(link.hash);
  if (event.target !== menuButton) showMenu(false);
});
addEventListener("hashchange", () => {
  const target = reveal(location.hash);
  // After Back the browser knows the place, unless a fold that has opened since moved a row.
  if (target?.matches("tr")) requestAnimationFrame(() => target.scrollIntoView({ block: "center" }));
  else if (!history.state) target?.scrollIntoView();
  keepFolds();
});
addEventListener("scroll", markCurrentSection, { passive: true });
if (history.state?.open) {
  for (const fold of all("details")) fold.open = history.state.open.includes(fold.id);
} else {
  if (!menuButton.offsetWidth) for (const whole of all("section > details")) whole.open = true;
  reveal(location.hash)?.scrollIntoView();
}
document.addEventListener("toggle", keepFolds, true);

// Tables.

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const cellOf = (row) => row.cells[heading.cellIndex];
  const numeric = [...body.rows].some((row) => cellOf(row).dataset.value);
  function compare(one, other) {
    if (!numeric) return direction * inOrder(one.textContent, other.textContent);
    const [a, b] = [one, other].map((cell) => Number(cell.dataset.value));
    return isNaN(a) - isNaN(b) || direction * ((a > b) - (a < b)); // gaps stay last
  }
  body.append(...[...body.rows].sort((a, b) => compare(cellOf(a), cellOf(b))));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}

/** Say that a table scrolls, and blur any number that an edge cuts: 9.8 must not read as 9. */
function markOverflow(listing) {
  const frame = listing.querySelector(".scrolls");
  const { rows } = frame.firstElementChild;
  const left = rows[0].cells[0].getBoundingClientRect().right;
  const right = frame.getBoundingClientRect().right;
  const words = new Range();
  const numbers = all("td.number", frame);
  const cut = numbers.map((cell) => {
    words.selectNodeContents(cell);
    const box = words.getBoundingClientRect();
    return box.width > 0 && box.width <= right - left && (box.left < left - 1 || box.right > right + 1);
  });
  listing.classList.toggle("wide", frame.scrollWidth > frame.clientWidth + 1);
  listing.classList.toggle("more", frame.scrollLeft + frame.clientWidth < frame.scrollWidth - 1);
  numbers.forEach((cell, index) => cell.classList.toggle("cut", cut[index]));
}

for (const listing of all(".listing")) {
  const frame = listing.querySelector(".scrolls");
  const sizes = new ResizeObserver(() => requestAnimationFrame(() => markOverflow(listing)));
  [frame, frame.firstElementChild].forEach((part) => sizes.observe(part));
  frame.addEventListener("scroll", () => markOverflow(listing), { passive: true });
  for (const button of all("thead button", listing)) {
    button.addEventListener("click", () => sortBy(button.parentElement));
  }
}

// Pictures, and boards to print.

const enlarged = document.getElementById("enlarged");
enlarged.addEventListener("click", (event) => event.target === enlarged && enlarged.close());
for (const button of all(".enlarge")) {
  button.addEventListener("click", () => {
    enlarged.querySelector(".scrolls").replaceChildren(button.firstElementChild.cloneNode());
    enlarged.querySelector("p").textContent = button.nextElementSibling?.textContent ?? "";
    enlarged.showModal();
  });
}

const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

// Browsers will save a data: address but not show one, so showing it takes a blob.
for (const save of navigator.pdfViewerEnabled ? all(".printable a") : []) {
  const pdf = new Blob([bytesOf(save.href.split(",")[1])], { type: "application/pdf" });
  const open = Object.assign(document.createElement("a"), { className: "button", target: "_blank" });
  Object.assign(open, { href: URL.createObjectURL(pdf), textContent: "Open the board to print" });
  save.textContent = "Save it (PDF)";
  save.before(open);
}
