// The questions and the buttons that close a reply.

import { draftOf, keepDraft } from "./drafts.js";
import { el, labelOf } from "./dom.js";

/** The `text` and the `action` that give these answers, to those of the questions that have one. */
export function answering(questions, answers) {
  const given = questions.filter(({ id }) => id in answers);
  return {
    text: given.map(({ id, text }) => `${text} ${answers[id]}`).join(". "),
    action: { answers: Object.fromEntries(given.map(({ id }) => [id, answers[id]])) },
  };
}

/** Its `element`, and `reject(text, films)`, which takes the chosen answers along. */
export function nextSteps({ phase, candidates, confirmed, questions }, closing, { id, send }) {
  function sendWithAnswers(words, more) {
    const { text, action } = answering(questions, draftOf(id).answers);
    send([words, text].filter(Boolean).join(". "), { ...action, ...more });
  }
  const reject = (text, films) => sendWithAnswers(text, { reject: films.map((film) => film.film_id) });
  const chip = (label, onclick = () => send(label)) => el("button.chip", { onclick }, label);
  const sendSome = chip("Send this answer", () => sendWithAnswers());
  const chips = {
    refinement: () => [
      sendSome,
      candidates.length > 0 && chip("None of these", () => reject("None of these", candidates)),
      candidates.some((film) => film.held_back) && chip("Show spoilers"),
    ],
    qa: () => [
      chip("More like this"),
      chip("What is it about?"),
      chip("Not it after all", () => reject(`Not ${labelOf(confirmed)} after all`, [confirmed])),
    ],
    recommendation: () => [chip("Show me more")],
    ended: () => [chip("Keep going")],
  }[phase];
  const element =
    chips &&
    el(
      "div.next.live",
      asking(questions, id, sendSome, sendWithAnswers),
      closing && el("p.closing", closing),
      el("div.row.steps", chips(), chip("New search")),
    );
  return { element, reject };
}

function asking(questions, id, sendSome, sendAll) {
  const options = [];
  function showChosen() {
    const { answers } = draftOf(id);
    for (const [button, question] of options) button.ariaPressed = answers[question.id] === button.textContent;
    const count = questions.filter((question) => question.id in answers).length;
    sendSome.hidden = !count;
    return count;
  }
  function choose(question, option) {
    const { [question.id]: earlier, ...answers } = draftOf(id).answers;
    keepDraft(id, { answers: earlier === option ? answers : { ...answers, [question.id]: option } });
    // Whoever is in the middle of a message has more to say.
    if (showChosen() === questions.length && !draftOf(id).text.trim()) sendAll();
  }
  const groups = questions.map((question, place) => {
    const buttons = question.options.map((option) => el("button.chip", { onclick: () => choose(question, option) }, option));
    options.push(...buttons.map((button) => [button, question]));
    const heading = el("p", el("b", `${"AB"[place]}. `), question.text);
    return el("div.question", { role: "group", "aria-label": question.text }, heading, el("div.row", buttons));
  });
  showChosen();
  return groups.length > 0 && el("div.questions", el("p.label", "It would help to know"), groups);
}
