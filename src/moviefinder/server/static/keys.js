// Each group of controls is one stop for Tab. Left and right move within it, up and down by row.

// Earlier turns fall to #scroller, so a long conversation adds no stops.
const GROUPS = "#side, #panel, #scroller, .cards:has(.live), .questions, .steps";
const ROWS = "#panel ul, #side li, #examples li, .card, .question";
const MOVES = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };

const rowOf = (control) => control.closest(ROWS) ?? control;

function controlsOf(group) {
  const isShown = (control) => control.checkVisibility?.() ?? control.offsetParent;
  return [...group.querySelectorAll("a, button, summary")].filter((each) => each.closest(GROUPS) === group && isShown(each));
}

/** A card is entered at its verdict. */
function entryOf(controls, row) {
  const within = controls.filter((control) => rowOf(control) === row);
  return within.find((control) => control.closest(".live")) ?? within[0];
}

/** Done as Tab is pressed, so nothing that adds or hides a control has to keep the stops right. */
function placeStops() {
  for (const group of document.querySelectorAll(GROUPS)) {
    const controls = controlsOf(group);
    if (!controls.length) continue;
    const nearest = controls.at(group.id === "scroller" ? -1 : 0);
    const stop = controls.includes(document.activeElement) ? document.activeElement : entryOf(controls, rowOf(nearest));
    for (const control of controls) control.tabIndex = control === stop ? 0 : -1;
  }
}

function move(event) {
  const [from, by, group] = [event.target, MOVES[event.key], event.target.closest(GROUPS)];
  const controls = group ? controlsOf(group) : [];
  if (!controls.includes(from)) return;
  event.preventDefault();
  const rows = [...new Set(controls.map(rowOf))];
  const isByRow = /Up|Down/.test(event.key);
  (isByRow ? entryOf(controls, rows[rows.indexOf(rowOf(from)) + by]) : controls[controls.indexOf(from) + by])?.focus();
}

export function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Tab") placeStops();
  else if (event.key in MOVES) move(event);
}
