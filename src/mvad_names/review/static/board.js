// One movie: the question on the desk, and what the reviewer can answer.

import { get, save, view } from "./api.js";
import { $, count, fill, h, nextStep, number, progressBar, title, warn } from "./dom.js";
import { Grid } from "./grid.js";
import { QUEUES, drawCast, drawEvidence, drawQuestions, drawQueues, heading, thumbnail } from "./panels.js";
import { pick } from "./picker.js";
import { openPlayer } from "./player.js";

const EMPTY = {
  open: "Every face has a label",
  check: "No one else's labels to check",
  disputed: "No disagreements",
  named: "No face has a label yet",
};

const grid = new Grid($("#grid"), { onselect: drawAsk, onopen: play });
let state;
let question;
let latest = 0;

const names = () => state.cast.map((character) => character.name);
const asked = (label) => (label === title(label) ? `Is this ${label}?` : `${title(label)}?`);
const targets = () => (grid.selected.size ? [...grid.selected] : grid.faces);

/** Whether an answer that comes now is still wanted: the reviewer may have gone on, or back to the movies. */
function stillHere() {
  const [turn, movie] = [latest, view.movie];
  return () => turn === latest && movie === view.movie;
}

export async function go(change) {
  latest++;
  const wanted = stillHere();
  try {
    const next = await get("/api/board", { ...view, position: 0, ...change });
    if (wanted()) show(next);
  } catch (error) {
    warn(error.message);
    if (!view.edition) location.hash = "";
  }
}

/** With `leaving`, those faces go and the question stays on the desk, for as long as it has faces. */
function show(next, leaving = null) {
  state = next;
  Object.assign(view, { edition: state.edition, queue: state.queue });
  if (leaving) grid.remove(leaving);
  if (!leaving || !grid.faces.length) {
    question = state.question;
    view.question = question?.id;
    view.position = Math.max(state.questions.findIndex(({ id }) => id === view.question), 0);
    grid.show(question?.faces ?? [], question?.notes ?? {});
    drawEvidence(question, play);
  } else if (state.question?.id === question.id && state.question.label === question.label) drawEvidence(state.question, play);
  $("#board").hidden = false;
  fill($("#movie-progress"), progressBar(state.progress));
  Object.assign($("#undo"), { hidden: false, disabled: !state.undo, title: state.undo?.text ?? "" });
  drawQueues(state, go);
  drawQuestions(state, go);
  drawCast(state, give);
  drawAsk();
  drawFinished();
}

function drawAsk() {
  if (!question) return fill($("#ask"));
  const button = (spec, text, key, onclick, disabled) => h(spec, { onclick, disabled }, h("span.cut", {}, text), key && h("kbd", {}, key));
  const chosen = grid.selected.size;
  const left = grid.faces.length - chosen;
  const { label, confidence, reason, alternatives, examples } = question;
  const verb = label == null ? "Name" : "Accept";
  const percent = Math.min(99, Math.round(100 * confidence));
  return fill(
    $("#ask"),
    examples.length > 0 && h("div.examples", {}, h("small", {}, "Named so far"), examples.map(thumbnail)),
    h("h1", {}, h("span.cut", {}, label == null || view.queue === "named" ? heading(question) : asked(label)), confidence != null && h(percent >= 80 ? "span.badge.sure" : "span.badge", {}, `${percent}% likely`)),
    h("p.soft", {}, grid.faces.length > 1 ? `${count(grid.faces.length, "face")}, the least typical first. ${reason}` : reason),
    // Selecting changes no button's width: the faces would move under the pointer, between two clicks.
    h(
      "div.actions",
      {},
      view.queue !== "named" && button("button.primary", grid.faces.length > 1 ? `${verb} ${number(left)}` : verb, "Enter", () => accept(), left === 0),
      alternatives.map((other) => button("button", title(other), null, () => give(other))),
      button("button", "Another name…", "N", rename),
      button("button", title("unknown"), "U", () => give("unknown")),
      button("button", title("wrong"), "W", () => give("wrong")),
    ),
    chosen
      ? h("small.hint.cut.selection", {}, `${number(chosen)} selected. `, view.queue === "named" ? "Choose another label." : `${verb} leaves them out; any other answer is for them alone.`)
      : h("small.hint.cut", {}, left > 1 && "Click any face that does not belong. ", "Double-click a face to see its clip and correct its caption."),
  );
}

function drawFinished() {
  $("#finished").hidden = Boolean(question);
  const waiting = ["open", "disputed", "check"].find((queue) => state.queues[queue]);
  fill(
    $("#finished"),
    h("h1", {}, state.progress.faces ? EMPTY[view.queue] : "No face was found in this movie"),
    h("p.soft", {}, state.pending ? nextStep(state.pending) : "The last run has taken in every decision."),
    waiting
      ? h("button.primary", { onclick: () => go({ queue: waiting, question: null }) }, `${QUEUES[waiting]}: ${count(state.queues[waiting], "face")}`)
      : h("button.primary", { onclick: () => (location.hash = "") }, "All movies"),
  );
}

/** Save a decision about `faces`, and say whether that worked. */
async function decide(action, fields, faces = [], closes = false) {
  const wanted = stillHere();
  const next = await save(action, fields);
  if (next && wanted()) show(next, closes ? null : faces);
  return Boolean(next);
}

function give(label, faces = targets()) {
  return label !== undefined && faces.length > 0 && decide("label", { faces, label }, faces);
}

async function rename() {
  const faces = targets();
  if (faces.length) give(await pick(`Name ${count(faces.length, "face")}`, names()), faces);
}

async function accept(renaming = false) {
  const [faces, rejected] = [grid.unselected, [...grid.selected]];
  if (!faces.length || view.queue === "named") return;
  const label = (!renaming && question.label) || (await pick(`Name ${count(faces.length, "face")}`, names()));
  if (label !== undefined) decide("label", { faces, label, rejected }, faces, true);
}

export async function undo() {
  if (state.undo) await decide("undo", { decision: state.undo.id }, [], true);
}

function play(face = grid.current) {
  if (face !== undefined) openPlayer(face, { names, decide, undo });
}

function step(by) {
  const at = state.questions.findIndex(({ id }) => id === view.question);
  // A question may leave the list while its last faces are still on the desk. The next then has its place.
  const next = state.questions[Math.max(at < 0 ? view.position + Math.min(by, 0) : at + by, 0)];
  if (next) go({ question: next.id });
}

function nextQueue() {
  const queues = Object.keys(QUEUES);
  go({ queue: queues[(queues.indexOf(view.queue) + 1) % queues.length], question: null });
}

$("#undo").onclick = undo;
$("#add-character").onclick = async () => {
  const faces = targets();
  const taken = names().map((name) => ({ value: name, text: name, note: "in the cast already", unlisted: true }));
  if (faces.length) give(await pick(`A new character, for ${count(faces.length, "face")}`, [], taken), faces);
};

export const boardKeys = {
  Enter: (event) => accept(event.shiftKey),
  n: rename,
  u: () => give("unknown"),
  w: () => give("wrong"),
  z: (event) => event.shiftKey || undo(),
  p: () => play(),
  j: () => step(1),
  k: () => step(-1),
  q: nextQueue,
  " ": () => grid.toggle(),
  Escape: () => grid.clear(),
  ArrowLeft: (event) => grid.move(-1, 0, event.shiftKey),
  ArrowRight: (event) => grid.move(1, 0, event.shiftKey),
  ArrowUp: (event) => grid.move(0, -1, event.shiftKey),
  ArrowDown: (event) => grid.move(0, 1, event.shiftKey),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((key) => [key, () => give(names()[key - 1])])),
};
