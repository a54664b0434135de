// The Cards tab: each deck with its cards, and the dialogs that change them.

import { askIn, buttonFor, html, one, refill } from "./dom.js";
import { change, edit, onView } from "./server.js";

/** With no `deck` it asks for a new one's name too, and with no `index` it adds a card. */
function askForCard(heading, deck, index, card = { count: 1 }) {
  one("#card-dialog [name=deck]").closest("label").hidden = !!deck;
  askIn(one("#card-dialog"), heading, { ...card, deck }, ({ deck, ...values }) =>
    change("edit", { kind: "card", deck, index, values }),
  );
}

const askForName = (deck) =>
  askIn(one("#deck-dialog"), `Rename ${deck}`, { value: deck }, ({ value }) =>
    change("edit", { kind: "deck", deck, value }),
  );

function cardRow(deck, card, index) {
  const words = [card.label, card.orders || "nothing happens"].filter(Boolean).join(": ");
  return html(
    "li",
    {},
    html("span", {}, `${card.count} × ${words}`),
    buttonFor(words, "Change", () => askForCard(`A card in ${deck}`, deck, index, card)),
    buttonFor(words, "Remove", () => edit({ kind: "card", deck, index, values: null })),
  );
}

function deckPart([deck, cards, squares]) {
  const size = cards.reduce((sum, { count }) => sum + count, 0);
  const use = squares.length
    ? `drawn on ${squares.join(", ")}.`
    : "which no square draws yet. Choose a square, and pick this deck in the Square tab.";
  return html(
    "section",
    { className: "deck" },
    html("h3", {}, deck),
    html("p", { className: "quiet" }, `${size} card${size === 1 ? "" : "s"}, ${use}`),
    html("ul", { className: "jumps" }, ...cards.map((card, index) => cardRow(deck, card, index))),
    html(
      "div",
      { className: "choices" },
      buttonFor(`to ${deck}`, "Add a card", () => askForCard(`A new card in ${deck}`, deck)),
      buttonFor(deck, "Rename", () => askForName(deck)),
      buttonFor(deck, "Remove deck", () => edit({ kind: "deck", deck })),
    ),
  );
}

one("#new-deck").addEventListener("click", () => askForCard("A new deck, and its first card"));

onView(({ decks, effects }) => {
  const drawing = (deck) => Object.keys(effects).filter((square) => effects[square].draw === deck);
  const shown = decks.map(([deck, cards]) => [deck, cards, drawing(deck)]);
  refill(one("#decks"), shown, () => shown.map(deckPart));
  one("#print-cards").disabled = !decks.length;
});
