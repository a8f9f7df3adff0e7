// The conversation on show. Its id stands in the address, so that a reload finds it again.

import { api, converse } from "./api.js";
import { $, announce, el } from "./dom.js";
import { draftOf, dropDraft, keepDraft } from "./drafts.js";
import { showPanel } from "./panel.js";
import { renderReply } from "./reply.js";
import { answering } from "./steps.js";
import { hasTurnedAway } from "./wording.js";

const STAGES = {
  plan: "Planning the search",
  search: "Searching the plots",
  enrich: "Looking up the films",
  present: "Comparing the best",
  answer: "Looking for the answer",
  recommend: "Choosing films",
};
const PROMPTS = {
  discovery: "Describe the film…",
  refinement: "Add a detail, or pick a film…",
  qa: "Ask about the film…",
  recommendation: "Say what you are after…",
  ended: "Describe another film…",
};
// Replaced whenever another conversation is opened, which tells a late reply to stay out.
let shown = {};

export const shownId = () => shown.id;

/** Show a stored conversation, or with no id an empty one. */
export async function open(id) {
  const chat = (shown = { id, turns: 0, isBusy: Boolean(id) });
  $("thread").replaceChildren();
  refresh();
  if (!id) return;
  try {
    const { turns } = await api("GET", `conversations/${encodeURIComponent(id)}`);
    if (chat !== shown) return;
    for (const { message, reply } of turns) addReply(addMessage(message), reply);
  } catch (error) {
    if (chat === shown && error.status === 404) {
      chat.id = undefined;
      history.replaceState(null, "", location.pathname);
    }
    throw error.status === 404 ? new Error("That conversation is no longer here.") : error;
  } finally {
    chat.isBusy = false;
    refresh();
  }
  if (chat.turns) reveal($("thread").lastElementChild);
}

/** Another tab, or a reply that came after a reload, can leave this page's buttons out of date. */
export function catchUp(summaries) {
  const stored = summaries.find(({ id }) => id === shown.id);
  return !shown.isBusy && stored?.turns > shown.turns ? open(shown.id) : undefined;
}

/** False if a reply is still on its way. With an `action`, the text is only what is shown. */
export function send(text, action) {
  if (shown.isBusy) return false;
  takeTurn(shown, { text, action });
  return true;
}

async function takeTurn(chat, message) {
  chat.isBusy = true;
  let unsent;
  const wasTyping = $("composer").contains(document.activeElement);
  $("thread").querySelectorAll(".problem.row").forEach((old) => old.remove());
  const turn = addMessage(message.text);
  const [draft, stage] = [el("p.prose"), el("p.stage", "Reading your message")];
  turn.append(draft, stage);
  refresh();
  turn.scrollIntoView();
  try {
    if (!chat.id) await create(chat);
    const reply = await converse(chat.id, message, (name, data) => {
      if (name === "text") draft.append(data.text);
      else if (STAGES[data.stage]) announce((stage.textContent = data.detail ?? STAGES[data.stage]));
    });
    unsent = settleAnswers(chat, message, reply);
    if (chat === shown) announce(addReply(turn, reply));
    else if (unsent.text) await converse(chat.id, unsent, () => {});
  } catch (error) {
    const again = el("button", { onclick: () => retry(chat, turn, message) }, "Try again");
    turn.append(el("p.problem.row", { role: "alert" }, error.message, again));
  }
  draft.remove();
  stage.remove();
  chat.isBusy = false;
  if (unsent?.text && chat === shown) return takeTurn(chat, unsent);
  document.dispatchEvent(new Event("turn"));
  if (chat !== shown) return;
  refresh();
  reveal(turn);
  // The button that was pressed is gone, and the focus would fall back to the top of the page.
  if (!wasTyping && !$("composer").contains(document.activeElement)) turn.focus({ preventScroll: true });
}

async function create(chat) {
  chat.id = (await api("POST", "conversations")).id;
  if (chat !== shown) return;
  history.replaceState(null, "", `#${chat.id}`);
  keepDraft(chat.id, draftOf());
  dropDraft();
}

/**
 * Answers that were chosen but not sent stay chosen while their question is open. The others are
 * returned, to be sent next. Sent first, they would change the list that a typed number refers to.
 */
function settleAnswers({ id, last }, { action }, reply) {
  const goesOn = ["refinement", "ended"].includes(reply.phase) && !hasTurnedAway(reply);
  const isGiven = (question) =>
    action?.answers?.[question] || reply.understood.some((entry) => entry.id === `answer:${question}`);
  const chosen = Object.entries(draftOf(id).answers).filter(([question]) => goesOn && !isGiven(question));
  const isOpen = ([question]) => reply.questions.some((each) => each.id === question);
  keepDraft(id, { answers: Object.fromEntries(chosen.filter(isOpen)) });
  return answering(last?.questions ?? [], Object.fromEntries(chosen.filter((each) => !isOpen(each))));
}

/** As much of the reply as fits, and the message too if there is room. */
function reveal(turn) {
  turn.scrollIntoView();
  turn.lastElementChild.scrollIntoView({ block: "nearest" });
}

/** The turn may have been stored though its reply was lost, and must not be taken twice. */
async function retry(chat, turn, { text, action }) {
  const stored = chat.id && (await api("GET", `conversations/${chat.id}`).catch(() => null));
  if (chat !== shown || chat.isBusy) return;
  const missed = stored?.turns.slice(chat.turns) ?? [];
  turn.remove();
  for (const { message, reply } of missed) addReply(addMessage(message), reply);
  if (!missed.some(({ message }) => message === text)) send(text, action);
  refresh();
}

function addMessage(text) {
  const said = el("p.said", el("span.unseen", "You: "), text);
  return $("thread").appendChild(el("div.turn", { tabindex: -1 }, said));
}

function addReply(turn, reply) {
  const { element, replaces, summary } = renderReply(reply, shown.last, { id: shown.id, send });
  if (replaces) $("thread").querySelectorAll(".live").forEach((old) => old.remove());
  turn.append(element);
  shown.last = reply;
  shown.turns += 1;
  return summary;
}

function refresh() {
  $("welcome").hidden = shown.isBusy || $("thread").hasChildNodes();
  $("message").placeholder = PROMPTS[shown.last?.phase ?? "discovery"];
  $("send").setAttribute("aria-disabled", Boolean(shown.isBusy));
  for (const id of ["thread", "panel"]) $(id).classList.toggle("busy", Boolean(shown.isBusy));
  showPanel(shown.last, send);
}
