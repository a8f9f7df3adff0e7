// "Your films": the marks, and importing a viewing history.

import { api } from "./api.js";
import { $, attempt, counted, el, labelOf } from "./dom.js";
import { loadMarks, markButtons } from "./marks.js";

const PAGE = 50;
const LISTS = {
  guessed: "worth a look",
  unmatched: "not in the catalogue",
  television: "left out as television",
  bad: "unreadable",
};
let listed = PAGE;

export function startLibrary(maxUploadMb) {
  const take = (files) => attempt(() => importFiles([...files], maxUploadMb));
  $("open-library").onclick = () => attempt(show);
  $("file").onchange = () => take($("file").files);
  $("more-marked").onclick = () => attempt(() => list(listed + 4 * PAGE));
  $("undo").onclick = () => attempt(undo);
  $("erase").onclick = () => attempt(erase);
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", name === "dragover");
      if (name === "drop") take(event.dataTransfer.files);
    });
  }
}

async function show() {
  $("report").replaceChildren();
  if (!$("library").open) $("library").showModal();
  await list(PAGE);
}

async function list(count) {
  const films = await loadMarks();
  const row = (film) =>
    el("li", el("span", labelOf(film)), film.in_catalog ? markButtons(film) : el("span.small", "not in the catalogue"));
  listed = count;
  $("marked").replaceChildren(...films.slice(0, count).map(row));
  $("tally").textContent = films.length ? counted(films.length, "film") : "Nothing marked yet";
  $("more-marked").hidden = films.length <= count;
  $("erase").hidden = !films.length;
}

async function importFiles(files, maxUploadMb) {
  $("file").value = "";
  await show();
  for (const file of files) {
    const outcome = $("report").appendChild(el("div", el("p.stage", `Reading ${file.name}`)));
    try {
      if (file.size > maxUploadMb * 1e6) {
        throw new Error(`${file.name} is over the limit of ${maxUploadMb} MB. Split it, and drop the parts.`);
      }
      const name = encodeURIComponent([...file.name].slice(-200).join(""));
      outcome.replaceChildren(describe(await api("POST", `history?name=${name}`, file)));
    } catch (error) {
      outcome.replaceChildren(el("p.problem", error.message));
    }
  }
  await list(PAGE);
}

function describe(report) {
  const lists = Object.entries(LISTS).map(([key, meaning]) => {
    const rows = report[key].slice(0, 200).map((row) => el("li", `Line ${row.line}, ${row.title}: ${row.reason}`));
    return rows.length > 0 && el("details", el("summary", `${counted(report[key].length, "row")} ${meaning}`), el("ul", rows));
  });
  const total = `${report.file}: found ${counted(report.films, "film")} in ${counted(report.rows, "row")}.`;
  return el("div", el("p", el("b", total)), report.notes.map((note) => el("p.small", note)), lists);
}

async function undo() {
  const { undone } = await api("POST", "preferences/undo");
  $("report").replaceChildren(el("p", undone ? `Took back ${undone}.` : "There is nothing to undo."));
  await list(listed);
}

async function erase() {
  if (!confirm("Erase all your marks and imports? This cannot be undone.")) return;
  await api("DELETE", "preferences");
  await show();
}
