// The server words its replies and errors for a terminal too. This is what the page makes of them.

import { labelOf } from "./dom.js";

const SECTIONS =
  "advanced|cache|catalog|conversation|documentdb|encoder|imports|llm|qdrant|recommend|retrieval|search|server|storage|titles|tmdb|tracing|wikimedia";
const SETTING = String.raw`\b(?:${SECTIONS})\.(?!(?:csv|tsv|json|txt|zip|org)\b)[a-z_]+`;
const VARIABLE = String.raw`\b[A-Z]+(?:_+[A-Z]+)+\b(?!\.\w)`;
const ASIDE = new RegExp(String.raw` \((?:${SETTING}|${VARIABLE})[\w.]*\)`, "g");
const FOR_OPERATORS = new RegExp(`\`| --[a-z]|${SETTING}|${VARIABLE}`);
const STARTER_NOTICE = /^This is the starter catalogue/;
// Buttons stand in for these lines.
const PROMPTING = /^(Matches from the endings are hidden|It would help to know|- [A-Z]\. )/;
const CLOSING = /^(Is it one of these\?|.*: Is that it\?|Is that it\?(?= Say "))(?= )/;

/** A notice or an error without the commands and settings that only the server's operator can use. */
export function forVisitors(text) {
  const sentences = text.replace(ASIDE, "").split(/(?<=[.!?])\s+/);
  const kept = sentences.filter((sentence) => !FOR_OPERATORS.test(sentence));
  return kept.join(" ") || "Something is amiss on the server. Whoever runs it can look into it.";
}

/** Whether the reply has left the search as it stood, for another or for an earlier step. */
export const hasTurnedAway = ({ text }) => /^(Starting a new search|I took back)/.test(text);

/** The paragraphs that `lead` up to the `films`, the `rest`, and the `closing` question. */
export function partsOf(reply, before) {
  const paragraphs = reply.text.split("\n\n");
  const { films, isFound, from, to } = findFilms(reply, before, paragraphs);
  const credits = [...new Set(films.flatMap((film) => film.facts?.credits ?? []))].join(" ");
  if (isFound) paragraphs[from - 1] = paragraphs[from - 1].replace(/(?<= it is\.)\n.*/s, ""); // The card has the rest.
  const followUp = paragraphs.slice(films.length ? to : 0).findLast(isFollowUp);
  const prose = (texts) =>
    texts
      .filter((text) => text !== credits && text !== followUp && !text.startsWith("Note: "))
      .map((text) => (reply.notices.includes(text) ? forVisitors(text) : text));
  const notices = reply.notices.filter((text) => !STARTER_NOTICE.test(text) && !paragraphs.includes(text));
  return {
    lead: prose(paragraphs.slice(0, from)),
    rest: prose(paragraphs.slice(to)),
    closing: followUp?.split("\n").at(-1).match(CLOSING)?.[0],
    notices: [...new Set(notices.map(forVisitors))],
    films,
    isFound,
    credits,
  };
}

const isFollowUp = (text) => text.split("\n").every((line) => PROMPTING.test(line) || CLOSING.test(line));

/** The cards take the place of the paragraphs `from` one `to` another. */
function findFilms({ phase, candidates, confirmed }, before, paragraphs) {
  const place = (opening) => paragraphs.findLastIndex((text) => text.startsWith(opening));
  if (phase === "qa" && confirmed) {
    const after = place(`${labelOf(confirmed)} it is.`) + 1;
    const isFound = after > 0 || confirmed.film_id !== before?.confirmed?.film_id;
    if (isFound) return { films: [confirmed], isFound, from: after || 1, to: after || 1 };
  } else if (candidates.length) {
    const from = place(`1. ${labelOf(candidates[0])}`);
    if (from >= 0) return { films: candidates, from, to: from + 1 };
  }
  return { films: [], from: paragraphs.length, to: paragraphs.length };
}
