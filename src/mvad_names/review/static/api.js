// The server, and what this tab is looking at.

import { $, fill, warn } from "./dom.js";

/** `edition` names the trajectories that this tab's face numbers refer to. */
export const view = { reviewer: null, movie: null, edition: null, queue: "open", question: null, position: 0 };

export function address(path, query) {
  return `${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value != null))}`;
}

export const media = (kind, face) => address(`/media/${kind}`, { movie: view.movie, edition: view.edition, face });

async function call(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Start `mvad-names review` again, then retry.");
  });
  const body = await response.json().catch(() => null);
  if (!response.ok || !body) throw new Error(body?.detail ?? "The server failed; its terminal says why.");
  return body;
}

export const get = (path, query = {}) => call(address(path, query));

let saving = false;

export function status(text, kind = "") {
  fill($("#saved"), text).className = kind;
}

/** Save one decision and return the new state, or null if it was not saved. */
export async function save(action, fields) {
  if (saving) return null; // a second key press was meant for faces that are about to leave the screen
  saving = true;
  status("Saving…", "waiting");
  try {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ view, ...fields }) };
    const state = await call(`/api/${action}`, request);
    status(`✓ ${state.saved}`);
    $("#alert").togglePopover(false);
    return state;
  } catch (error) {
    status("Not saved", "failed");
    warn(error.message);
    return null;
  } finally {
    saving = false;
  }
}
