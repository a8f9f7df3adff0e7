// One turn as elements. Every button just sends text, as a person could type it.

import { card } from "./cards.js";
import { el, icon, labelOf, linked } from "./dom.js";

// The text lists everything for plain front ends. Cards, buttons and notes stand in for these parts.
const SHOWN_OTHERWISE = /^(Is that it\? |Is it one of these\? |It would help to know:|Note: )/;
const STARTER_NOTICE = /^This is the starter catalogue/;

/** A button's terse message, in the words that were on the button. */
export function spoken(message, before) {
  const [, not, number] = message.match(/^(not )?(\d+)$/) ?? [];
  const film = before?.candidates[number - 1];
  if (!film) return message;
  if (before.phase === "recommendation") return `${not ? "Not" : "Tell me about"} ${labelOf(film)}`;
  return `${not ? "Not it" : "That's it"}: ${labelOf(film)}`;
}

/** The reply's `element`, a `summary` to read out, and whether it `replaces` the buttons before. */
export function renderReply(reply, before, send) {
  const { candidates, confirmed, phase } = reply;
  const isFound = confirmed && confirmed.film_id !== before?.confirmed?.film_id;
  const paragraphs = reply.text.split("\n\n");
  const opening = candidates.length > 0 && `1. ${labelOf(candidates[0])}`;
  const listAt = phase === "qa" ? -1 : paragraphs.findLastIndex((text) => opening && text.startsWith(opening));
  const films = isFound ? [confirmed] : listAt < 0 ? [] : candidates;
  const credits = [...new Set(films.flatMap((film) => film.facts?.credits ?? []))].join(" ");
  if (isFound && paragraphs[0].startsWith(`${labelOf(confirmed)} it is.\n`)) {
    paragraphs[0] = `${labelOf(confirmed)} it is.`;
  }
  const prose = (texts) => texts.filter((text) => text !== credits && !SHOWN_OTHERWISE.test(text));
  const lead = prose(paragraphs.slice(0, isFound ? 1 : listAt < 0 ? undefined : listAt));
  const rest = films.length > 0 ? prose(paragraphs.slice(isFound ? 1 : listAt + 1)) : [];
  const notices = reply.notices.filter((text) => !STARTER_NOTICE.test(text) && !lead.includes(text));
  // A remark in the middle of a list leaves that list's buttons as they are.
  const replaces = films.length > 0 || !candidates.length || phase === "qa" || phase !== before?.phase;
  const paragraph = (text) => el("p.prose", linked(text));
  const element = el(
    "div.reply",
    lead.map(paragraph),
    isFound ? card(confirmed, "found") : films.length > 0 && cards(reply, send),
    rest.map(paragraph),
    replaces && nextSteps(reply, send),
    notices.map((text) => el("p.notice", icon("info"), text)),
    credits && el("p.small", credits),
  );
  const asked = replaces ? reply.questions.map((question) => question.text) : [];
  const titles = isFound ? [] : films.map((film, place) => `${place + 1}, ${labelOf(film)}.`);
  return { element, replaces, summary: [...lead, ...titles, ...rest, ...asked, ...notices].join(" ") };
}

function cards({ candidates, phase }, send) {
  const isAdvice = phase === "recommendation";
  const list = candidates.map((film, place) => {
    const number = place + 1;
    const button = (kind, symbol, label, text) =>
      el(kind, { "aria-label": `${label}: ${labelOf(film)}`, onclick: () => send(text) }, symbol && icon(symbol), label);
    const actions = isAdvice
      ? [button("button", null, "Tell me more", `${number}`)]
      : [
          button(place ? "button" : "button.primary", "check", "That's it", `${number}`),
          button("button.plain", "close", "Not it", `not ${number}`),
        ];
    return card(film, isAdvice ? "advice" : "guess", number, actions);
  });
  return el("div.cards", list);
}

function nextSteps({ phase, candidates, questions }, send) {
  const answers = new Map();
  const withAnswers = (...texts) =>
    [...texts, ...[...answers].map(([question, option]) => `${question.text} ${option}`)].join(". ");
  const chip = (label, text = () => label) => el("button.chip", { onclick: () => send(text()) }, label);
  const sendSome = chip("Send this answer", withAnswers);
  sendSome.hidden = true;

  function ask(question) {
    const options = question.options.map((option) => el("button.chip", { "aria-pressed": false }, option));
    for (const button of options) {
      button.onclick = () => {
        options.forEach((other) => other.setAttribute("aria-pressed", other === button));
        answers.set(question, button.textContent);
        sendSome.hidden = answers.size === questions.length;
        if (sendSome.hidden) send(withAnswers());
      };
    }
    const group = { role: "group", "aria-label": question.text };
    return el("div.question", group, el("p", question.text), el("div.row", options));
  }

  const chips = {
    refinement: () => [
      sendSome,
      candidates.length > 0 && chip("None of these", () => withAnswers("None of these")),
      candidates.some((film) => film.held_back) && chip("Show spoilers"),
      chip("New search"),
    ],
    qa: () => ["More like this", "What is it about?", "Not it after all", "New search"].map((text) => chip(text)),
    recommendation: () => [chip("Show me more"), chip("New search")],
    ended: () => [chip("Keep going"), chip("New search")],
  }[phase];
  if (!chips) return null;
  const asking = questions.length > 0 && el("div.questions", el("p.label", "It would help to know"), questions.map(ask));
  return el("div.next.live", asking, el("div.row", chips()));
}
