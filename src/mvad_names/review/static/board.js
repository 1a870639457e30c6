// One movie's page: the lists at its sides, and between them the pane that suits the queue.

import { view } from "./api.js";
import { applyButton, drawApply, unapplied } from "./apply.js";
import { drawCast } from "./cast.js";
import { $, count, fill, h, meter, number, progressBar } from "./dom.js";
import { facePane } from "./faces.js";
import { go, onState, redo, state, undo } from "./movie.js";
import { CAPTION_QUEUES, QUEUES, drawQuestions, drawQueues } from "./panels.js";
import { someonePane } from "./someone.js";
import { surePane } from "./sure.js";

const EMPTY = {
  open: "Every face has a label",
  check: "No one else's labels to check",
  disputed: "No disagreements",
  named: "No face has a label yet",
  someone: "No SOMEONE is left",
  answered: "No SOMEONE has an answer yet",
};

/** Each has an `element`, `keys` and `show(leaving)`. Some have `hide()`, and `choose(name)` for the cast list. */
const PANES = [facePane, someonePane, surePane];
let pane;

onState((leaving) => {
  const paged = view.queue === "someone" && view.order === "sure";
  turnTo(paged ? surePane : view.queue in CAPTION_QUEUES ? someonePane : facePane);
  const question = pane.show(leaving);
  if (question?.id === state.question?.id) view.position = state.position;
  view.question = question?.id;
  pane.element.hidden = !question;
  $("#board").hidden = false;
  $("#support").hidden = pane !== facePane;
  fill($("#movie-progress"), view.queue in CAPTION_QUEUES ? captionProgress(state.queues) : progressBar(state.progress));
  Object.assign($("#undo"), { hidden: false, disabled: !state.undo, title: state.undo?.text ?? "" });
  $("#redo").hidden = !state.redo;
  drawQueues(state, go);
  drawQuestions(state, go);
  drawCast((name) => pane.choose?.(name));
  drawApply(state);
  drawFinished(question, paged);
});

export function turnTo(next) {
  if (pane !== next) pane?.hide?.();
  pane = next;
  for (const other of PANES) other.element.hidden = other !== pane;
}

function captionProgress({ someone, answered }) {
  return h("div.progress", {}, meter([answered], answered + someone), `${count(someone, "SOMEONE")} left`);
}

function drawFinished(question, paged) {
  $("#finished").hidden = Boolean(question);
  const waiting = ["open", "disputed", "check", "someone"].find((queue) => state.queues[queue]);
  const nothing = state.progress.faces || view.queue in CAPTION_QUEUES ? EMPTY[view.queue] : "No face was found in this movie";
  const onward = (queue) => h("button", { onclick: () => go({ queue, order: "doubt", question: null }) }, `Next queue: ${QUEUES[queue]} (${number(state.queues[queue])})`);
  const left = unapplied(state, state.progress);
  fill(
    $("#finished"),
    h("h1", {}, paged && state.queues.someone ? "No other name is sure" : nothing),
    (left.length ? left : ["Every decision has been applied."]).map((sentence) => h("p.soft", {}, sentence)),
    h("div.actions", {}, applyButton(state), waiting ? onward(waiting) : h("button", { onclick: () => (location.hash = "") }, "All movies")),
  );
}

function step(by) {
  const at = state.questions.findIndex(({ id }) => id === view.question);
  // A question may leave the list while its last faces are still in front. The next then has its place.
  const from = at < 0 ? view.position - state.before - Math.max(by, 0) : at;
  const next = state.questions[Math.max(from + by * (pane === surePane ? state.page?.length : 1), 0)];
  if (next) go({ question: next.id });
}

function nextQueue() {
  const queues = Object.keys(QUEUES);
  go({ queue: queues[(queues.indexOf(view.queue) + 1) % queues.length], question: null });
}

$("#undo").onclick = undo;
$("#redo").onclick = redo;

export const boardKeys = () => ({
  z: (event) => (event.shiftKey ? redo() : undo()),
  j: () => step(1),
  k: () => step(-1),
  q: nextQueue,
  ...pane.keys,
});
