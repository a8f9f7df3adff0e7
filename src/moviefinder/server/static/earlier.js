// The list of earlier conversations.

import { api } from "./api.js";
import { catchUp, shownId } from "./chat.js";
import { $, attempt, el, icon } from "./dom.js";
import { dropDraft } from "./drafts.js";

const [PAGE, MOST_AT_ONCE] = [100, 1000];
let wanted = PAGE;
let listed;

export async function listEarlier() {
  const summaries = await latest(wanted + 1);
  const shown = summaries.slice(0, wanted).filter((each) => each.turns);
  // Drawing the same list again would only take the focus out of it.
  const contents = JSON.stringify([shownId(), shown.map(({ id, title }) => [id, title])]);
  if (contents !== listed) $("earlier").replaceChildren(...shown.map(row));
  listed = contents;
  $("earlier-label").hidden = !shown.length;
  $("more-earlier").hidden = summaries.length <= wanted;
  await catchUp(summaries);
}

export async function listMore() {
  const count = $("earlier").children.length;
  wanted += PAGE;
  await listEarlier();
  $("earlier").children[count]?.firstChild.focus();
}

/** Always from the top, since every turn reorders them. */
async function latest(count) {
  const summaries = [];
  for (let offset = 0; offset < count && offset === summaries.length; offset += MOST_AT_ONCE) {
    const limit = Math.min(count - offset, MOST_AT_ONCE);
    summaries.push(...(await api("GET", `conversations?limit=${limit}&offset=${offset}`)));
  }
  return summaries;
}

function row({ id, title }) {
  const name = title || "Untitled";
  const here = id === shownId() && { "aria-current": "page" };
  const bin = { "aria-label": `Delete: ${name}`, onclick: () => attempt(() => remove(id, name)) };
  return el("li", el("a", { href: `#${id}`, title: name }, here, name), el("button.icon.plain", bin, icon("trash")));
}

async function remove(id, name) {
  if (!confirm(`Delete “${name}”?`)) return;
  await api("DELETE", `conversations/${id}`);
  dropDraft(id);
  if (id === shownId()) $("new").click();
  else await listEarlier();
}
