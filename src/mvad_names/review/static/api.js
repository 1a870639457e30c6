// The server, and what this tab is looking at.

import { $, fill, warn } from "./dom.js";

/** As the server's `View`. `token` names the trajectories that this tab's face numbers refer to. */
export const view = { reviewer: null, movie: null, token: null, queue: "open", order: "doubt", question: null, position: 0, knows: [] };

export function address(path, query) {
  return `${path}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value != null))}`;
}

/** The query for a face, a clip or both in the open movie. */
export const about = (what) => ({ movie: view.movie, token: view.token, ...what });
export const portrait = (face) => address("/media/face", about({ face }));

async function call(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Start `mvad-names review` again, then retry.");
  });
  const body = await response.json().catch(() => null);
  if (!response.ok || !body) throw new Error(body?.detail ?? "The server failed; its terminal says why.");
  return body;
}

export const get = (path, query = {}) => call(address(path, query));
export const post = (path, body) => call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export function status(text, kind = "") {
  fill($("#saved"), text).className = kind;
}

let saving = false;

/** Save one decision and return the new state, or null if it was not saved. */
export async function save(action, fields) {
  if (saving) return null; // a second key press was meant for what is about to leave the screen
  saving = true;
  status("Saving…", "waiting");
  try {
    const state = await post(`/api/${action}`, { view, ...fields });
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
