// Starts Swagger UI. FastAPI's own page does so in an inline script, which the policy forbids.

import { token } from "./session.js";

// The stock component sets innerHTML, which the policy forbids too.
const Markdown = (_, { React }) => ({ source }) => React.createElement("p", null, source);

const spec = await (await fetch("openapi.json")).json();
spec.servers = [{ url: new URL(".", location).href }]; // A proxy may serve it under a path.
// It reads no examples from the schema of a parameter.
for (const { parameters = [] } of Object.values(spec.paths).flatMap(Object.values)) {
  for (const parameter of parameters) parameter.example = parameter.schema.examples?.[0];
}
const ui = SwaggerUIBundle({
  spec,
  dom_id: "#reference",
  tryItOutEnabled: true,
  plugins: [{ wrapComponents: { Markdown } }],
  onComplete: () => token() && ui.preauthorizeApiKey("HTTPBearer", token()),
});

function askBeforeDeleting(event) {
  if (!event.target.matches(".opblock-delete .execute")) return;
  if (!confirm("This deletes your data for good. Go on?")) event.stopPropagation();
}
addEventListener("click", askBeforeDeleting, { capture: true });
