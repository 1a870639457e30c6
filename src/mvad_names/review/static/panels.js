// The lists on both sides of the question.

import { portrait, view } from "./api.js";
import { $, count, fill, h, number, slice, update } from "./dom.js";
import { title } from "./labels.js";

const FACE_QUEUES = { open: "To name", check: "Second pass", disputed: "Disagreements", named: "Named" };
export const CAPTION_QUEUES = { someone: "SOMEONEs", answered: "Answered" };
export const QUEUES = { ...FACE_QUEUES, ...CAPTION_QUEUES };
const ORDERS = { doubt: "Least sure", film: "Film's order", sure: "Sure" };
const ROW_LETTERS = 22; // about as many as a row of the list shows

export const thumbnail = (face, alt = "") => h("img", { loading: "lazy", fetchpriority: "low", draggable: "false", src: portrait(face), alt });

export const quote = ({ text, start, end }) => h("span", {}, slice(text, 0, start), h("mark", {}, slice(text, start, end)), slice(text, end));

export const heading = ({ label }) => (label == null ? "Who is this?" : title(label));

/** From the mention on, or from earlier if there is room: the SOMEONEs of one caption must not look alike. */
function excerpt(text, start) {
  const from = Math.min(start, [...text].length - ROW_LETTERS);
  return from > 0 ? `…${slice(text, from)}` : text;
}

export function drawQueues(state, go) {
  const row = ([queue, name]) =>
    h(
      "button.row",
      { "aria-current": String(queue === view.queue), onclick: () => go({ queue, question: null }) },
      h("span.cut", {}, name),
      h("small", {}, number(state.queues[queue])),
    );
  fill($("#queues"), h("h2", {}, "Faces"), Object.entries(FACE_QUEUES).map(row), h("h2", {}, "Captions"), Object.entries(CAPTION_QUEUES).map(row));
  $("#queues [aria-current=true]").scrollIntoView({ block: "nearest", inline: "nearest" });
  const tab = ([order, name]) =>
    h("button", { "aria-current": String(order === view.order), onclick: () => go({ order, question: null }) }, name, order === "sure" && h("small", {}, number(state.sure)));
  fill($("#orders"), view.queue === "someone" && Object.entries(ORDERS).map(tab));
}

export function drawQuestions(state, go) {
  // The confidence is left out, or every answer would lay out every row again.
  const rows = state.questions.map(({ id, label, size, face, text, start }) => ({
    id,
    face,
    name: text && label === "unknown" ? "Not named" : heading({ label }),
    note: text ? excerpt(text, start) : count(size, "face"),
    token: view.token,
    current: id === view.question,
  }));
  update($("#questions"), rows, ({ id, face, name, note, current }) =>
    h(
      "li",
      {},
      h(
        "button.row",
        { "aria-current": String(current), onclick: () => go({ question: id }) },
        face != null && thumbnail(face),
        h("span.cut", {}, name, h("small.cut", {}, note)),
      ),
    ),
  );
  fill($("#before"), state.before > 0 && `${number(state.before)} before`);
  fill($("#after"), state.after > 0 && `and ${number(state.after)} more`);
  $("#questions [aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function drawEvidence(question, play) {
  const row = (caption) => h("li", {}, h("button.row", { onclick: () => play(caption.face) }, thumbnail(caption.face), quote(caption)));
  const rows = (question?.captions ?? []).map(row);
  fill($("#evidence"), rows.length ? rows : question && h("p.soft", {}, "No caption supports a name for these faces."));
}
