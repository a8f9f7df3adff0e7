// The conversation on show. Its id stands in the address, so that a reload finds it again.

import { api, converse } from "./api.js";
import { $, announce, el } from "./dom.js";
import { renderReply, spoken } from "./reply.js";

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
    $("thread").lastElementChild?.scrollIntoView();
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
}

/** Another tab, or a reply that came after a reload, can leave this page's buttons out of date. */
export function catchUp(summaries) {
  const stored = summaries.find(({ id }) => id === shown.id);
  return !shown.isBusy && stored?.turns > shown.turns ? open(shown.id) : undefined;
}

/** False if a reply is still on its way, and the message was not taken. */
export function send(text) {
  if (shown.isBusy) return false;
  takeTurn(shown, text);
  return true;
}

async function takeTurn(chat, text) {
  chat.isBusy = true;
  const wasTyping = $("composer").contains(document.activeElement);
  $("thread").querySelectorAll(".problem.row").forEach((old) => old.remove());
  const turn = addMessage(text);
  const [draft, stage] = [el("p.prose"), el("p.stage", "Reading your message")];
  turn.append(draft, stage);
  refresh();
  turn.scrollIntoView();
  try {
    if (!chat.id) {
      chat.id = (await api("POST", "conversations")).id;
      if (chat === shown) history.replaceState(null, "", `#${chat.id}`);
    }
    const reply = await converse(chat.id, text, (name, data) => {
      if (name === "text") draft.append(data.text);
      else if (STAGES[data.stage]) announce((stage.textContent = STAGES[data.stage]));
    });
    if (chat === shown) announce(addReply(turn, reply));
  } catch (error) {
    const again = el("button", { onclick: () => retry(chat, turn, text) }, "Try again");
    turn.append(el("p.problem.row", { role: "alert" }, error.message, again));
  }
  draft.remove();
  stage.remove();
  chat.isBusy = false;
  document.dispatchEvent(new Event("turn"));
  if (chat !== shown) return;
  refresh();
  turn.scrollIntoView();
  // The button that was pressed is gone, and the focus would fall back to the top of the page.
  if (!wasTyping && !$("composer").contains(document.activeElement)) turn.focus({ preventScroll: true });
}

/** The turn may have been stored though its reply was lost, and must not be taken twice. */
async function retry(chat, turn, text) {
  const stored = chat.id && (await api("GET", `conversations/${chat.id}`).catch(() => null));
  if (chat !== shown || chat.isBusy) return;
  const missed = stored?.turns.slice(chat.turns) ?? [];
  turn.remove();
  for (const { message, reply } of missed) addReply(addMessage(message), reply);
  if (!missed.some(({ message }) => message === text)) send(text);
}

function addMessage(text) {
  const said = el("p.said", el("span.unseen", "You: "), spoken(text, shown.last));
  return $("thread").appendChild(el("div.turn", { tabindex: -1 }, said));
}

function addReply(turn, reply) {
  const { element, replaces, summary } = renderReply(reply, shown.last, send);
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
  $("thread").classList.toggle("busy", Boolean(shown.isBusy));
}
