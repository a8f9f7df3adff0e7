// A film's card.

import { api } from "./api.js";
import { el, icon, labelOf, link } from "./dom.js";
import { markButtons } from "./marks.js";

const SOURCES = { "model-written": "Model-written synopsis", user: "Your own synopsis" };

/** `role` is "guess", "advice" or "found"; `actions` are the card's buttons. */
export function card(film, role, number, actions) {
  const facts = film.facts;
  const title = el("h2", link(film.url, film.title), film.year && [" ", el("span.year", `${film.year}`)]);
  return el(
    `article.card.${role}`,
    { "aria-label": `${number ? `${number}. ` : ""}${labelOf(film)}` },
    poster(film, number),
    el(
      "div.heading",
      el("div", title, facts && el("p.facts", summary(facts))),
      role === "guess" && confidence(film.confidence),
    ),
    el(
      "div.body",
      role === "found" ? about(facts) : evidence(film, role),
      facts && whereToWatch(facts),
      plot(film),
    ),
    el("div.actions", actions && el("span.row.live", actions), markButtons(film), role === "guess" && unfolder(film)),
  );
}

/** A phone shows a guess in brief, so that the whole list and the questions fit on a screen. */
function unfolder(film) {
  const onclick = () => (button.ariaExpanded = button.closest(".card").classList.toggle("whole"));
  const names = { "aria-label": `Details: ${labelOf(film)}`, "aria-expanded": false };
  const button = el("button.icon.plain.unfold", names, { onclick }, icon("down"));
  return button;
}

function poster(film, number) {
  const frame = el("div.poster", { "aria-hidden": "true" }, el("span.name", film.title));
  const seed = [...film.film_id].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 7);
  frame.style.setProperty("--hue", (seed * 47) % 360);
  frame.style.setProperty("--x", `${25 + (seed % 50)}%`);
  frame.style.setProperty("--longest", Math.max(7, ...film.title.split(/[ -]/).map((word) => word.length)));
  if (film.facts?.poster) {
    const image = el("img", { alt: "", loading: "lazy", onerror: () => image.remove() });
    image.src = film.facts.poster;
    frame.append(image);
  }
  if (number) frame.append(el("span.number", `${number}`));
  return frame;
}

function summary(facts) {
  return [
    facts.genres.slice(0, 3).join(", "),
    facts.directors.slice(0, 2).join(" and "),
    facts.runtime && `${facts.runtime}\u00a0min`,
    facts.age_rating,
    facts.rating && `${facts.rating}/10 on ${facts.rating_source}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function confidence(chance) {
  const text = chance < 0.01 ? "<1%" : `${Math.round(Math.min(chance, 0.99) * 100)}%`;
  const ring = el("p.chance", { title: "How likely this is your film" }, text, el("span.unseen", " likely"));
  ring.style.setProperty("--chance", `${chance}turn`);
  return ring;
}

function evidence(film, role) {
  if (role === "advice") return el("ul.reasons", film.evidence.map((reason) => el("li", reason)));
  const clues = new Set(film.matched);
  const mark = (word) => (clues.has(fold(word)) ? el("mark", word) : word);
  const words = (sentence) => sentence.split(/([\p{L}\p{N}]+(?:['’][a-z]+)?)/u);
  const lines = film.evidence.map((sentence) => el("p", words(sentence).map(mark)));
  return lines.length > 0 && el("blockquote", lines);
}

const fold = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").replace("’", "'").toLowerCase();

function about(facts) {
  return [
    facts?.tagline && el("p.tagline", facts.tagline),
    facts?.cast.length > 0 && el("p", `With ${facts.cast.slice(0, 5).join(", ")}.`),
  ];
}

function whereToWatch({ trailer, watch }) {
  const offer = (verb, names) =>
    names?.length > 0 && link(watch.link, el("b", verb), ` ${names.slice(0, 3).join(", ")}`);
  const offers = [
    trailer && link(trailer, icon("play"), el("b", "Trailer")),
    offer("Stream", watch?.stream),
    offer("Rent", watch?.rent) || offer("Buy", watch?.buy),
  ].filter(Boolean);
  return offers.length > 0 && el("p.offers", offers);
}

function plot(film) {
  if (film.plot_source === "none") return null;
  const address = `films/${encodeURIComponent(film.film_id)}`;
  const ending = async () => {
    const details = await api("GET", `${address}?spoilers=true`);
    return [el("p", details.ending || "The plot says no more.")];
  };
  return folded(SOURCES[film.plot_source] ?? "Plot", async () => {
    const details = await api("GET", address);
    return [el("p", details.plot), folded("The ending (spoilers)", ending)];
  });
}

/** What it holds is fetched when it is first opened, so an ending is not even in the page before. */
function folded(label, load) {
  const content = el("div");
  let isLoaded = false;
  async function fill() {
    if (!details.open || isLoaded) return;
    try {
      content.replaceChildren(...(await load()));
      isLoaded = true;
    } catch (error) {
      content.replaceChildren(el("p.problem", error.message));
    }
  }
  const details = el("details", { ontoggle: fill }, el("summary", label), content);
  return details;
}
