// "Your films": the marks, and importing a viewing history.

import { api, download } from "./api.js";
import { $, attempt, counted, el, labelOf } from "./dom.js";
import { loadMarks, markButtons } from "./marks.js";

const PAGE = 50;
const LISTS = {
  guessed: "worth a look",
  unmatched: "not matched",
  television: "left out as television",
  bad: "unreadable",
};
let listed = PAGE;
let films = [];

export function startLibrary(maxUploadMb) {
  const take = (files) => attempt(() => importFiles([...files], maxUploadMb));
  $("open-library").onclick = () => attempt(show);
  $("file").onchange = () => take($("file").files);
  $("more-marked").onclick = () => draw(listed + 4 * PAGE);
  $("find-marked").oninput = $("only-marked").onchange = () => draw(PAGE);
  $("export").onclick = () => attempt(() => download("history/export", "history.csv"));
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
  films = await loadMarks();
  draw(count);
}

function draw(count) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const [wanted, kind] = [plain($("find-marked").value.trim()), $("only-marked").value];
  const isOfKind = (film) => !kind || (kind === "unmatched" ? !film.film_id : film.kinds.includes(kind));
  const found = films.filter((film) => isOfKind(film) && plain(labelOf(film)).includes(wanted));
  listed = count;
  $("marked").replaceChildren(...found.slice(0, count).map(row));
  const share = found.length < films.length ? `${found.length} of ` : "";
  $("tally").textContent = films.length ? share + counted(films.length, "film") : "Nothing marked yet";
  $("more-marked").hidden = found.length <= count;
  for (const id of ["erase", "export", "sieve"]) $(id).hidden = !films.length;
}

function row(film) {
  const label = labelOf(film);
  const item = el("li", el("span", label));
  if (film.source.startsWith("import:")) item.append(corrector(film.film_id ?? label, label));
  item.append(film.in_catalog ? markButtons(film) : el("span.small", film.film_id ? "not in the catalogue" : "unmatched"));
  return item;
}

/** A button that turns into a form for the film that the imported row called `title` really is. */
function corrector(title, label) {
  const box = el("input", { "aria-label": `The right film for ${label}`, placeholder: "Title and year, or a link", required: "" });
  const problem = el("p.problem", { role: "alert" });
  const save = async (film) => {
    try {
      const found = await api("POST", "history/corrections", { title, film });
      form.replaceChildren(el("span.small", found ? `Now ${labelOf(found)}` : "Now unmatched"));
      await list(listed);
    } catch (error) {
      problem.textContent = error.message;
    }
  };
  const none = el("button.plain", { type: "button", onclick: () => save(null) }, "No film");
  const form = el("form.correction", box, el("button", "Save"), none, problem);
  form.onsubmit = (event) => {
    event.preventDefault();
    save(box.value);
  };
  const button = el("button.plain", { "aria-label": `Change the film for ${label}` }, "Change");
  button.onclick = () => {
    button.replaceWith(form);
    box.focus();
  };
  return button;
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
      const chosen = ["encoding", "profile"].map((key) => [key, $(`file-${key}`).value.trim()]);
      const options = new URLSearchParams(chosen.filter(([, value]) => value));
      outcome.replaceChildren(describe(await api("POST", `history?name=${name}&${options}`, file)));
    } catch (error) {
      outcome.replaceChildren(el("p.problem", error.message));
    }
  }
  await list(PAGE);
}

function describe(report) {
  const lists = Object.entries(LISTS).map(([key, meaning]) => {
    const mend = (each) => ["guessed", "unmatched"].includes(key) && corrector(each.title, each.title);
    const rows = report[key].slice(0, 200).map((each) => el("li", `Line ${each.line}, ${each.title}: ${each.reason} `, mend(each)));
    return rows.length > 0 && el("details", el("summary", `${counted(report[key].length, "row")} ${meaning}`), el("ul", rows));
  });
  const total = `${report.file}: found ${counted(report.films, "film")} in ${counted(report.rows, "row")}.`;
  return el("div", el("p", el("b", total)), report.notes.map((note) => el("p.small", note.replace(/--(?=encoding|profile)/, "the option "))), lists);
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
