// The OpenAPI document as a page on which each operation can be tried.

import { token } from "./api.js";
import { $, el } from "./dom.js";

const spec = await (await fetch("openapi.json")).json();
const resolved = (schema) => spec.components.schemas[schema.$ref?.split("/").pop()] ?? schema;
const json = (value) => JSON.stringify(value, null, 2);

/** A schema in brief, much as TypeScript would write it. */
function outline(given, indent = "") {
  const schema = resolved(given);
  if (schema.anyOf) return schema.anyOf.map((each) => outline(each, indent)).join(" | ");
  if (schema.enum) return schema.enum.map(json).join(" | ");
  if (schema.items) return `${outline(schema.items, indent)}[]`;
  if (!schema.properties) return schema.type ?? "any";
  const lines = Object.entries(schema.properties).map(([name, field]) => {
    const mark = schema.required?.includes(name) ? "" : "?";
    const note = field.description ? `  // ${field.description}` : "";
    return `${indent}  ${name}${mark}: ${outline(field, `${indent}  `)}${note}`;
  });
  return `{\n${lines.join("\n")}\n${indent}}`;
}

function example(schema) {
  const { properties, required } = resolved(schema);
  const value = (field) => field.examples?.[0] ?? field.enum?.[0] ?? "";
  return json(Object.fromEntries(required.map((name) => [name, value(properties[name])])));
}

async function call(method, path, form) {
  const query = new URLSearchParams();
  for (const { name, value } of form.querySelectorAll("input[name]")) {
    if (path.includes(`{${name}}`)) path = path.replace(`{${name}}`, encodeURIComponent(value));
    else if (value) query.set(name, value);
  }
  const text = form.querySelector("textarea")?.value;
  const headers = text ? { "Content-Type": "application/json" } : {};
  if ($("token").value) headers.Authorization = `Bearer ${$("token").value}`;
  const body = text ?? form.querySelector("[type=file]")?.files[0];
  const response = await fetch(`.${path}?${query}`, { method, headers, body });
  const isJson = response.headers.get("Content-Type")?.includes("json") && response.status !== 204;
  return `${response.status} ${response.statusText}\n${isJson ? json(await response.json()) : await response.text()}`;
}

function operation(method, path, { description, parameters = [], requestBody, responses }) {
  const sent = requestBody?.content["application/json"]?.schema;
  const [status, success] = Object.entries(responses)[0];
  const answered = success.content?.["application/json"]?.schema;
  const outcome = el("pre", { role: "status" });
  const field = ({ name, required, schema, description }) =>
    el(
      "label",
      el("code", name),
      el("span.small", ` ${outline(schema)}${required ? ", required" : ""}. ${description ?? ""}`),
      el("input", { name, value: schema.examples?.[0] ?? "" }, required && { required }),
    );
  async function onsubmit(event) {
    event.preventDefault();
    if (method === "DELETE" && !confirm("This deletes your data for good. Go on?")) return;
    outcome.textContent = await call(method, path, event.target).catch(String);
  }
  const form = el(
    "form",
    { onsubmit },
    el("p", description),
    parameters.map(field),
    sent && [el("p.label", "Body"), el("pre", outline(sent))],
    sent && el("textarea", { rows: 6, "aria-label": "Body" }, example(sent)),
    requestBody && !sent && el("input", { type: "file", "aria-label": "Body" }),
    el("button.primary", "Try it"),
    outcome,
    el("p.label", `Answers ${status}`),
    answered && el("pre", outline(answered)),
  );
  return el("details", el("summary", el("b", method), el("code", path)), form);
}

let subject;
for (const [path, methods] of Object.entries(spec.paths)) {
  for (const [method, details] of Object.entries(methods)) {
    if (details.tags[0] !== subject) $("reference").append(el("h2", (subject = details.tags[0])));
    $("reference").append(operation(method.toUpperCase(), path, details));
  }
}
$("token-field").hidden = !spec.components.securitySchemes;
$("token").value = token() ?? "";
