// The user's marks on films, and the buttons that set them.

import { api } from "./api.js";
import { attempt, el, icon } from "./dom.js";

const KINDS = { liked: "Like", disliked: "Dislike", seen: "Seen", want_to_see: "Want to see" };
let kindsByFilm = new Map();

/** Fetch the marks, update every button on the page, and return the user's films. */
export async function loadMarks() {
  const films = await api("GET", "preferences");
  kindsByFilm = new Map(films.map((film) => [film.film_id, film.kinds]));
  document.querySelectorAll("[data-kind]").forEach(show);
  return films;
}

export function markButtons(film) {
  const buttons = Object.entries(KINDS).map(([kind, label]) => {
    const toggle = async () => {
      const change = { film: film.film_id, preference: kind, remove: has(film.film_id, kind) };
      await api("POST", "preferences", change);
      await loadMarks();
    };
    const data = { "data-film": film.film_id, "data-kind": kind };
    const names = { title: label, "aria-label": `${label}: ${film.title}` };
    return show(el("button.icon.plain", data, names, { onclick: () => attempt(toggle) }, icon(kind)));
  });
  return el("span.marks", buttons);
}

const has = (filmId, kind) => kindsByFilm.get(filmId)?.includes(kind) ?? false;

function show(button) {
  button.setAttribute("aria-pressed", has(button.dataset.film, button.dataset.kind));
  return button;
}
