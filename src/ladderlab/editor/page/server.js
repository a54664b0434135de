// Talking to the server, which holds the board. `state.view` is its latest word.

import { one, sentence, toast } from "./dom.js";

const STOPPED =
  "The editor's server has stopped. Your work is kept: start “ladderlab edit” again, and this page carries on.";
const LOCKED_OUT =
  "This address lacks the secret of the editor that is running. Open the whole address that “ladderlab edit” printed.";
/** The secret, and which work this page shows, so that a reload or a restart comes back to it. */
const address = new URLSearchParams(location.hash.slice(1));

export const state = { view: null };
const listeners = [];
let changes = Promise.resolve();
let retry = null;
let signature = null;
/** Whether the next view is to be drawn whatever came before, as the server may be a new one. */
let afresh = true;

/** `listener(view, isNew)` is called with each view; `isNew` if the board or players changed. */
export const onView = (listener) => listeners.push(listener);

function warn(message) {
  Object.assign(one("#trouble"), { textContent: message, hidden: !message });
}

function accept(view) {
  const isSameWork = !afresh && view.work === state.view.work;
  if (isSameWork && view.revision < state.view.revision) return; // a late reply
  const isNew = !isSameWork || view.revision > state.view.revision;
  [state.view, afresh] = [view, false];
  if (address.get("work") !== view.work) {
    address.set("work", view.work);
    history.replaceState(null, "", `#${address}`);
  }
  if (view.notice) toast(view.notice);
  warn(view.trouble);
  for (const listener of listeners) listener(view, isNew);
}

/** Prove that the page has the secret, without sending it. `guards.py` says why. */
async function sign() {
  const bytes = (text) => new TextEncoder().encode(text);
  const secret = address.get("token") || "none";
  const challenge = await (await fetch("/challenge")).text();
  const key = await crypto.subtle.importKey("raw", bytes(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signed = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(challenge)));
  return Array.from(signed, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function post(path, body, signal) {
  const sent = body instanceof FormData ? body : new Blob([JSON.stringify(body)], { type: "application/json" });
  const send = () => fetch(path, { method: "POST", headers: { "X-Ladderlab": signature }, body: sent, signal });
  const response = signature && (await send());
  if (response && response.status !== 403) return response;
  const signed = await sign(); // the server is new to this page
  afresh ||= signed !== signature;
  signature = signed;
  return send();
}

function lose(message) {
  warn(message);
  afresh = true;
  clearTimeout(retry);
  retry = setTimeout(ask, 1000, "view");
  return { refused: "the editor cannot be reached" };
}

/** The reply, which is `{refused}` if anything went wrong and `{pdf, warning}` for a printout. */
export async function ask(name, body = {}, signal = undefined) {
  const work = address.get("work");
  let reply;
  try {
    const response = await post(`/api/${name}?${new URLSearchParams(work ? { work } : {})}`, body, signal);
    if (response.status === 403) return lose(LOCKED_OUT);
    if (response.status === 413) return { refused: "that is too large for the editor; use less" };
    if (!response.ok) return { refused: `the server could not do that (${response.statusText})` };
    const isPdf = response.headers.get("Content-Type") === "application/pdf";
    const warning = decodeURIComponent(response.headers.get("X-Warning") ?? "");
    reply = isPdf ? { pdf: await response.blob(), warning } : await response.json();
  } catch {
    return signal?.aborted ? { superseded: true } : lose(STOPPED);
  }
  if (reply.view && work === address.get("work")) accept(reply.view); // or the page has moved on
  else if (afresh) ask("view");
  return reply;
}

/** Changes go one at a time, each on the board that the one before left. */
export function change(name, body) {
  const stamped = () => (body instanceof FormData ? body : { ...body, revision: state.view?.revision });
  changes = changes.then(() => ask(name, stamped()));
  return changes;
}

export const settled = () => changes;

/** Whether the edit was made. If not, the reason is shown. */
export async function edit(body) {
  toast("");
  const { refused } = await change("edit", body);
  if (refused) toast(sentence(refused), "refusal");
  return !refused;
}
