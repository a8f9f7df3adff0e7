// The banner that offers the full catalogue and follows its build.

import { api } from "./api.js";
import { $, announce, attempt, counted } from "./dom.js";
import { forVisitors } from "./wording.js";

let wasRunning = false;

// Outside the scroller it stays in view: during a build, and with the outcome until the next turn.
const isPinned = () => !$("scroller").contains($("catalog"));

export function showCatalog(status) {
  const { build, starter, admin, films } = status;
  const isRunning = build.state === "running";
  const hasEnded = wasRunning && !isRunning;
  $("size").textContent = `${counted(films, "film")}${starter ? ", the starter" : ""}`;
  $("catalog").hidden = !(starter || isRunning || hasEnded);
  $("catalog-text").textContent = [describe(status), ...build.warnings.map(forVisitors)].join(" ");
  $("build").hidden = !admin || !starter || isRunning;
  $("build").onclick = () => attempt(start);
  $("build-progress").hidden = !isRunning;
  if (build.total > 1) $("build-progress").value = build.done / build.total;
  else $("build-progress").removeAttribute("value");
  if (isRunning && !isPinned()) $("scroller").before($("catalog"));
  if (hasEnded) {
    announce($("catalog-text").textContent);
    document.addEventListener("turn", () => wasRunning || $("scroller").prepend($("catalog")), { once: true });
  }
  wasRunning = isRunning;
  if (isRunning) setTimeout(poll, 1000);
}

function describe({ build, starter, admin, films }) {
  if (build.state === "running") return `Building the full catalogue. ${build.stage}… You can go on searching.`;
  if (build.state === "failed") return `The build failed. ${forVisitors(build.problem)}`;
  if (!starter) return `The full catalogue is ready: ${counted(films, "film")}.`;
  const next = admin ? "The full one takes 210 MB and a few minutes." : "An administrator can build the full one.";
  return `This is the starter catalogue of ${counted(films, "film")}. ${next}`;
}

async function start() {
  await api("POST", "build");
  wasRunning = true;
  await poll();
}

function poll() {
  return api("GET", "status").then(showCatalog, () => setTimeout(poll, 3000));
}
