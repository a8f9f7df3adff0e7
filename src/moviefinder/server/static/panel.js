// The clues or wishes in force and the films turned down, each with a button to take it back.

import { $, counted, el, icon, labelOf } from "./dom.js";

/** Replies that an older version stored have neither list. */
export function showPanel({ phase, understood = [], turned_down: films = [] } = {}, send) {
  function entry(text, verb, symbol, action) {
    const label = `${verb}: ${text}`;
    const does = { "aria-label": label, title: label, onclick: () => send(label, action) };
    return el("li", el("button.chip", does, el("span", text), icon(symbol)));
  }
  const clues = understood.map(({ id, text }) => entry(text, "Remove", "close", { forget: [id] }));
  const turnedDown = films.map((film) => entry(labelOf(film), "Bring back", "undo", { restore: [film.film_id] }));
  $("understood").replaceChildren(...clues);
  $("turned-down").replaceChildren(...turnedDown.reverse());
  const areWishes = phase === "recommendation" || understood[0]?.id.startsWith("wish:");
  const counts = [
    clues.length && (areWishes ? counted(clues.length, "wish", "wishes") : counted(clues.length, "clue")),
    films.length && `${counted(films.length, "film")} turned down`,
  ];
  $("panel-summary").textContent = counts.filter(Boolean).join(" · ");
  $("panel").hidden = !clues.length && !films.length;
}
