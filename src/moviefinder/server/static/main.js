// Wires the page together, and keeps the list of earlier conversations.

import { api, forgetToken, token } from "./api.js";
import { showCatalog } from "./catalog.js";
import { catchUp, open, send, shownId } from "./chat.js";
import { $, attempt, el, icon } from "./dom.js";
import { startLibrary } from "./library.js";
import { loadMarks } from "./marks.js";

const hasKeyboard = matchMedia("(hover: hover)").matches;

async function listEarlier() {
  const summaries = await api("GET", "conversations");
  const rows = summaries.filter((each) => each.turns).map(({ id, title }) => {
    const name = title || "Untitled";
    const here = id === shownId() && { "aria-current": "page" };
    const bin = { "aria-label": `Delete: ${name}`, onclick: () => attempt(() => remove(id, name)) };
    return el(
      "li",
      el("a", { href: `#${id}`, title: name, onclick: () => showMenu(false) }, here, name),
      el("button.icon.plain", bin, icon("trash")),
    );
  });
  $("earlier").replaceChildren(...rows);
  $("earlier-label").hidden = !rows.length;
  await catchUp(summaries);
}

async function remove(id, name) {
  if (!confirm(`Delete “${name}”?`)) return;
  await api("DELETE", `conversations/${id}`);
  await (id === shownId() ? startAfresh() : listEarlier());
}

function startAfresh() {
  if (location.hash) history.pushState(null, "", location.pathname);
  showMenu(false);
  return follow();
}

async function follow() {
  const opening = attempt(() => open(decodeURIComponent(location.hash.slice(1)) || undefined));
  if (hasKeyboard) $("message").focus();
  await Promise.all([opening, attempt(listEarlier)]);
}

function showMenu(isOpen) {
  document.body.classList.toggle("menu-open", isOpen);
  $("menu").setAttribute("aria-expanded", isOpen);
  document.querySelector("main").inert = isOpen;
}

function fitMessage() {
  $("message").style.height = "auto";
  $("message").style.height = `${$("message").scrollHeight}px`;
}

function submit(event) {
  event.preventDefault();
  const text = $("message").value.trim();
  if (text && send(text)) $("message").value = "";
  fitMessage();
}

async function start() {
  const status = await api("GET", "status");
  showCatalog(status);
  startLibrary(status.max_upload_mb);
  $("message").maxLength = status.max_chars;
  $("credit-tmdb").hidden = !status.tmdb;
  $("credit-movielens").hidden = !status.movielens;
  if (status.tmdb_logo) $("credit-tmdb").prepend(el("img", { src: "tmdb-logo.svg", alt: "TMDB" }));
  $("sign-out").hidden = !token();
  $("sign-out").replaceChildren(icon("close"), `Sign out ${status.user}`);
  await loadMarks();
}

$("composer").onsubmit = submit;
$("message").oninput = fitMessage;
$("message").onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
};
$("menu").onclick = () => showMenu(!document.body.classList.contains("menu-open"));
$("shade").onclick = () => showMenu(false);
$("open-credits").onclick = () => $("credits").showModal();
$("sign-out").onclick = () => {
  forgetToken();
  location.replace(location.pathname);
};
for (const button of $("examples").querySelectorAll("button")) button.onclick = () => send(button.textContent);
for (const button of document.querySelectorAll("[data-new]")) button.onclick = startAfresh;
document.addEventListener("keydown", (event) => event.key === "Escape" && showMenu(false));
matchMedia("(max-width: 52rem)").onchange = () => showMenu(false);
// A message such as "loved it" sets a mark too.
document.addEventListener("turn", () => Promise.allSettled([listEarlier(), loadMarks()]));
addEventListener("focus", () => Promise.allSettled([listEarlier()]));
addEventListener("hashchange", follow);
attempt(start);
follow();
