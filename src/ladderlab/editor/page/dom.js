// Making and finding elements. Words always go in as text, never as markup.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function html(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** One of the library's messages, as a sentence. */
export function sentence(message) {
  const capital = /^[a-z]+ /.test(message) ? message[0].toUpperCase() : message[0];
  return capital + message.slice(1).replaceAll("->", "→") + (/[.?]$/.test(message) ? "" : ".");
}

/** Show a refusal in a dialog, or with none take it away. */
export function complain(dialog, message) {
  one(".problem", dialog).textContent = message ? sentence(message) : "";
  if (message) one(".problem", dialog).scrollIntoView({ block: "nearest" });
}

/** Open a dialog's form on some values. `act` gets the form's fields and gives the server's reply. */
export function askIn(dialog, heading, values, act) {
  const form = one("form", dialog);
  one("h2", dialog).textContent = heading;
  const boxes = all("input", form).map((box) => [box, box.type === "checkbox" ? "checked" : "value"]);
  for (const [box, field] of boxes) box[field] = values[box.name] ?? "";
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (dialog.ariaBusy === "true") return;
    dialog.ariaBusy = true;
    const { refused } = await act(Object.fromEntries(boxes.map(([box, field]) => [box.name, box[field]])));
    dialog.ariaBusy = false;
    refused ? complain(dialog, refused) : dialog.close();
  };
  complain(dialog, "");
  dialog.showModal();
}

/** A list is made anew only if what it `shows` differs, since that loses a click that has begun on it. */
export function refill(list, shows, makeParts) {
  if (list.dataset.shows === JSON.stringify(shows)) return;
  list.dataset.shows = JSON.stringify(shows);
  const focused = all("button", list).indexOf(document.activeElement);
  list.replaceChildren(...makeParts());
  if (focused >= 0) (all("button", list)[focused] ?? one("[role=tab][aria-selected=true]")).focus();
}

export const buttonFor = (name, words, onclick) => html("button", { onclick, ariaLabel: `${words} ${name}` }, words);

export const nameOf = ({ start, end }) => `${end > start ? "Ladder" : "Snake"} ${start} → ${end}`;

let fading;

export function toast(message, kind = "notice") {
  Object.assign(one("#toast"), { textContent: message, className: kind });
  clearTimeout(fading);
  if (message) fading = setTimeout(toast, 4000 + 60 * message.length, "");
}
