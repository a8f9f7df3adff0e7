// Building elements. Strings only ever become text nodes, so nothing is parsed as markup.

export const $ = (id) => document.getElementById(id);

/** el("p.small.note", {title: "…", onclick}, "text", child, [more]); falsy children are skipped. */
export function el(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  for (const part of parts.flat(Infinity).filter(Boolean)) {
    if (part.constructor !== Object) {
      node.append(part);
      continue;
    }
    for (const [name, value] of Object.entries(part)) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else node.setAttribute(name, value);
    }
  }
  return node;
}

export function icon(name) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, use] = [make("svg"), make("use")];
  use.setAttribute("href", `#i-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

/** A link to another site, or plain text if the address is not a web address. */
export function link(url, ...content) {
  if (!/^https:\/\//.test(url ?? "")) return el("span", content);
  return el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, content);
}

export function linked(text) {
  const parts = text.split(/(https:\/\/[^\s<>"]*[^\s<>".,;:!?)])/);
  return parts.map((part, place) => (place % 2 ? link(part, part) : part));
}

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const labelOf = (film) => (film.year ? `${film.title} (${film.year})` : film.title);

/** Tell a screen reader. */
export function announce(text) {
  $("announcer").textContent = text;
}

let toastTimer;

/** Run an action, and show what went wrong if it fails. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    const toast = $("toast");
    // An open dialog covers the rest of the page.
    (document.querySelector("dialog[open]") ?? document.querySelector("main")).append(toast);
    toast.textContent = error.message;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toast.textContent = ""), 8000);
  }
}
