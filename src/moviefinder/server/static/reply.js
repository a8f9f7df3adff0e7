// One reply as elements. Buttons name films by id, as another tab may have changed the list.

import { card } from "./cards.js";
import { el, icon, labelOf, linked } from "./dom.js";
import { nextSteps } from "./steps.js";
import { partsOf } from "./wording.js";

/** The reply's `element`, a `summary` to read out, and whether it `replaces` the buttons before. */
export function renderReply(reply, before, chat) {
  const { lead, films, isFound, rest, closing, notices, credits } = partsOf(reply, before);
  const { candidates, phase } = reply;
  // A remark in the middle of a list leaves that list's buttons as they are.
  const replaces = films.length > 0 || !candidates.length || phase === "qa" || phase !== before?.phase;
  const steps = replaces && nextSteps(reply, closing, chat);
  const paragraph = (text) => el("p.prose", linked(text));
  const element = el(
    "div.reply",
    lead.map(paragraph),
    isFound ? card(films[0], "found") : films.length > 0 && cards(reply, steps.reject, chat.send),
    rest.map(paragraph),
    steps.element,
    notices.map((text) => el("p.notice", icon("info"), text)),
    credits && el("p.small", credits),
  );
  const asked = replaces ? reply.questions.map((question) => question.text) : [];
  const titles = isFound ? [] : films.map((film, place) => `${place + 1}, ${labelOf(film)}.`);
  return { element, replaces, summary: [...lead, ...titles, ...rest, ...asked, closing, ...notices].join(" ") };
}

function cards({ candidates, phase }, reject, send) {
  const isAdvice = phase === "recommendation";
  const list = candidates.map((film, place) => {
    const confirm = (text) => send(text, { confirm: film.film_id });
    function button(kind, symbol, label, act) {
      const text = `${label}: ${labelOf(film)}`;
      return el(kind, { "aria-label": text, onclick: () => act(text) }, symbol && icon(symbol), el("span", label));
    }
    const actions = isAdvice
      ? [button("button", null, "Tell me more", confirm)]
      : [
          button(place ? "button" : "button.primary", "check", "That's it", confirm),
          button("button.plain", "close", "Not it", (text) => reject(text, [film])),
        ];
    return card(film, isAdvice ? "advice" : "guess", place + 1, actions);
  });
  return el("div.cards", list);
}
