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
const targets = () => (grid.selected.size ? [...grid.selected] : grid.faces);

export async function go(change) {
  const turn = ++latest;
  try {
    const next = await get("/api/board", { ...view, position: 0, ...change });
    if (turn === latest) show(next);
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
  }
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
  const button = (spec, text, key, onclick) => h(spec, { onclick }, h("span.cut", {}, text), key && h("kbd", {}, key));
  const chosen = grid.selected.size;
  const rest = chosen ? ` the other ${number(grid.faces.length - chosen)}` : "";
  const { label, confidence, reason, alternatives, examples } = question;
  const percent = Math.min(99, Math.round(100 * confidence));
  return fill(
    $("#ask"),
    examples.length > 0 && h("div.examples", {}, h("small", {}, "Named so far"), examples.map(thumbnail)),
    h("h1", {}, h("span.cut", {}, heading(question)), confidence != null && h(percent >= 80 ? "span.badge.sure" : "span.badge", {}, `${percent}% likely`)),
    h("p.soft", {}, grid.faces.length > 1 ? `${count(grid.faces.length, "face")}, the least typical first. ${reason}` : reason),
    h(
      "div.actions",
      {},
      view.queue !== "named" && button("button.primary", (label == null ? "Name" : "Accept") + rest, "Enter", () => accept()),
      (chosen > 0 || label != null) && button("button", chosen ? `Move ${number(chosen)} to…` : "Rename…", "N", rename),
      button("button", "Unknown", "U", () => give("unknown")),
      button("button", "Wrong", "W", () => give("wrong")),
      alternatives.map((other) => button("button", `${title(other)}?`, null, () => give(other))),
    ),
  );
}

function drawFinished() {
  $("#finished").hidden = Boolean(question);
  const waiting = ["open", "disputed", "check"].find((queue) => state.queues[queue]);
  fill(
    $("#finished"),
    h("h1", {}, state.progress.faces ? EMPTY[view.queue] : "No face was found in this movie"),
    h("p.soft", {}, nextStep(state.pending)),
    waiting
      ? h("button.primary", { onclick: () => go({ queue: waiting, question: null }) }, `${QUEUES[waiting]}: ${count(state.queues[waiting], "face")}`)
      : h("button.primary", { onclick: () => (location.hash = "") }, "All movies"),
  );
}

/** Save a decision about `faces`, and say whether that worked. */
async function decide(action, fields, faces = [], closes = false) {
  const turn = latest;
  const next = await save(action, fields);
  if (next && turn === latest) show(next, closes ? null : faces);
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
  const next = state.questions[Math.max(at + by, 0)];
  if (next) go({ question: next.id });
}

function nextQueue() {
  const queues = Object.keys(QUEUES);
  go({ queue: queues[(queues.indexOf(view.queue) + 1) % queues.length], question: null });
}

$("#undo").onclick = undo;
$("#add-character").onclick = async () => {
  const faces = targets();
  if (faces.length) give(await pick(`A new character, for ${count(faces.length, "face")}`, [], []), faces);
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
