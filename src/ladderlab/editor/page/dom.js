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

export const nameOf = ({ start, end }) => `${end > start ? "Ladder" : "Snake"} ${start} → ${end}`;

let fading;

export function toast(message, kind = "notice") {
  Object.assign(one("#toast"), { textContent: message, className: kind });
  clearTimeout(fading);
  if (message) fading = setTimeout(toast, 4000 + 60 * message.length, "");
}
