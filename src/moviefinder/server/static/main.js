// Wires the page together.

import { api } from "./api.js";
import { showCatalog } from "./catalog.js";
import { open, send, shownId } from "./chat.js";
import { $, attempt, el, icon } from "./dom.js";
import { draftOf, keepDraft } from "./drafts.js";
import { listEarlier, listMore } from "./earlier.js";
import { onKey } from "./keys.js";
import { startLibrary } from "./library.js";
import { loadMarks } from "./marks.js";
import { signOut, token } from "./session.js";

const hasKeyboard = matchMedia("(hover: hover)").matches;
const narrow = matchMedia("(max-width: 52rem)");

function startAfresh() {
  if (location.hash) history.pushState(null, "", location.pathname);
  showMenu(false);
  return follow();
}

async function follow() {
  const opening = attempt(() => open(decodeURIComponent(location.hash.slice(1)) || undefined));
  $("message").value = draftOf(shownId()).text;
  fitMessage();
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

function keepMessage() {
  keepDraft(shownId(), { text: $("message").value });
  fitMessage();
}

function submit(event) {
  event.preventDefault();
  const text = $("message").value.trim();
  if (text && send(text)) $("message").value = "";
  keepMessage();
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
$("message").oninput = keepMessage;
$("message").onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
};
$("menu").onclick = () => showMenu(!document.body.classList.contains("menu-open"));
$("shade").onclick = () => showMenu(false);
$("open-credits").onclick = () => $("credits").showModal();
$("sign-out").onclick = signOut;
$("earlier").onclick = (event) => event.target.matches("a") && showMenu(false);
$("more-earlier").onclick = () => attempt(listMore);
$("panel").open = !narrow.matches;
for (const button of $("examples").querySelectorAll("button")) button.onclick = () => send(button.textContent);
for (const button of document.querySelectorAll("[data-new]")) button.onclick = startAfresh;
document.addEventListener("keydown", (event) => event.key === "Escape" && showMenu(false));
document.addEventListener("keydown", onKey);
narrow.onchange = () => showMenu(false);
// A message such as "loved it" sets a mark too.
document.addEventListener("turn", () => Promise.allSettled([listEarlier(), loadMarks()]));
addEventListener("focus", () => Promise.allSettled([listEarlier()]));
addEventListener("hashchange", follow);
attempt(start);
follow();
