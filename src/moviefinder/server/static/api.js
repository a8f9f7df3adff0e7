// Calls to the REST API, and signing in when the server wants a token.

import { $ } from "./dom.js";
import { forgetToken, keepToken, token } from "./session.js";
import { forVisitors } from "./wording.js";

const UNREACHABLE = "The server does not answer. Try again in a moment.";
let signingIn;

export async function api(method, path, body) {
  const response = await request(method, path, body);
  return response.status === 204 ? null : response.json();
}

export async function download(path, name) {
  const address = URL.createObjectURL(await (await request("GET", path)).blob());
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  URL.revokeObjectURL(address);
}

/** Send a message, pass each event to `onEvent(name, data)`, and return the reply. */
export async function converse(id, message, onEvent) {
  const response = await request("POST", `conversations/${id}/messages?stream=true`, message);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) throw new Error("The connection broke before the reply came.");
    const frames = (rest + value).split("\n\n");
    rest = frames.pop();
    for (const frame of frames) {
      const [, name, data] = frame.match(/^event: (.*)\ndata: (.*)$/) ?? [];
      if (name === "reply") return JSON.parse(data);
      if (name === "error") throw new Error(forVisitors(JSON.parse(data).message));
      if (name) onEvent(name, JSON.parse(data));
    }
  }
}

async function request(method, path, body) {
  const sent = token();
  const headers = sent ? { Authorization: `Bearer ${sent}` } : {};
  const isJson = body && !(body instanceof Blob);
  if (body) headers["Content-Type"] = isJson ? "application/json" : "application/octet-stream";
  const options = { method, headers, body: isJson ? JSON.stringify(body) : body };
  const response = await fetch(`api/v1/${path}`, options).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (token() === sent) await (signingIn ??= askForToken(Boolean(sent)));
    return request(method, path, body);
  }
  const problem = await response.json().catch(() => ({ message: UNREACHABLE }));
  throw Object.assign(new Error(forVisitors(problem.message ?? UNREACHABLE)), { status: response.status });
}

function askForToken(wasRefused) {
  forgetToken();
  $("token-problem").textContent = wasRefused ? "The server does not know that token." : "";
  $("token").value = "";
  $("sign-in").showModal();
  return new Promise((resolve) => {
    $("sign-in").onclose = () => {
      const given = $("token").value.trim();
      if (given && $("token").validity.valid) keepToken(given, $("remember").checked);
      signingIn = undefined;
      resolve();
    };
  });
}
