// The open movie: what the server last said of it, and the ways to change that.

import { address, get, save, view } from "./api.js";
import { $, warn } from "./dom.js";
import { isCharacter } from "./labels.js";

/** Nobody has looked at a question in less, and the second half of a double click comes sooner. */
const UNSEEN_MS = 450;

export let state;
export const names = () => state.cast.map((character) => character.name);

/** Whether this is a name that has left the cast. To accept it now would make a new character of it. */
export const isGone = (label) => isCharacter(label) && !names().includes(label);

let draw;
let latest = 0;
let unseen = 0; // how many changes of the question are on their way, or have only just come

/** `draw(leaving)` shows each new state. Unless `leaving` is null, only those faces go, and the question stays. */
export const onState = (listener) => (draw = listener);

/** Whether a state that comes now is still wanted: the reviewer may have gone on, or back to the movies. */
function stillHere() {
  const [turn, movie] = [latest, view.movie];
  return () => turn === latest && movie === view.movie;
}

function countUnseen(step) {
  unseen += step;
  $("#board").classList.toggle("unseen", unseen > 0);
  if (!unseen) $("#board").classList.remove("early");
}

function show(next, leaving) {
  state = next;
  const { token, queue, order, knows } = state;
  Object.assign(view, { token, queue, order, knows });
  draw(leaving);
  const { movie, question, position } = view;
  history.replaceState(null, "", address("#", { movie, queue, order, question, position })); // for a reload
}

export async function go(change) {
  latest++;
  const wanted = stillHere();
  countUnseen(1);
  try {
    const next = await get("/api/board", { ...view, knows: null, position: 0, ...change });
    if (wanted()) show(next, null);
  } catch (error) {
    warn(error.message);
    if (!view.token) location.hash = "";
  } finally {
    countUnseen(-1);
  }
}

/** Save a decision, and say whether that worked. */
export async function decide(action, fields, leaving = null) {
  const wanted = stillHere();
  countUnseen(1);
  const next = await save(action, fields);
  setTimeout(countUnseen, UNSEEN_MS, -1);
  if (next && wanted()) show(next, leaving);
  return Boolean(next);
}

/** An answer of one key or click, which does nothing on the heels of the last: it was meant for that question. */
export const ifSeen =
  (answer) =>
  (...details) =>
    unseen ? $("#board").classList.add("early") : answer(...details);

export const undo = async () => state.undo && decide("undo", { decision: state.undo.id });
export const redo = async () => state.redo && decide("undo", { decision: state.redo.id });
