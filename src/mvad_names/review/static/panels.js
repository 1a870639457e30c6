// The lists on both sides of the grid.

import { media, view } from "./api.js";
import { $, count, fill, h, number, slice, title, update } from "./dom.js";

export const QUEUES = { open: "To name", check: "Second pass", disputed: "Disagreements", named: "Named" };

export const thumbnail = (face) => h("img", { loading: "lazy", src: media("face", face), alt: "" });

export const heading = ({ label }) => (label == null ? "Who is this?" : title(label));

export function drawQueues(state, go) {
  const rows = Object.entries(QUEUES).map(([queue, name]) =>
    h(
      "button.row",
      { "aria-current": String(queue === view.queue), onclick: () => go({ queue, question: null }) },
      h("span.cut", {}, name),
      h("small", {}, number(state.queues[queue])),
    ),
  );
  fill($("#queues"), rows);
}

export function drawQuestions(state, go) {
  const rows = state.questions.map((question) => ({ ...question, edition: view.edition, current: question.id === view.question }));
  update($("#questions"), rows, (question) =>
    h(
      "li",
      {},
      h(
        "button.row",
        { "aria-current": String(question.current), onclick: () => go({ question: question.id }) },
        thumbnail(question.face),
        h("span.cut", {}, heading(question), h("small", {}, count(question.size, "face"))),
      ),
    ),
  );
  fill($("#more"), state.more > 0 && `and ${number(state.more)} more`);
  $("#questions [aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function drawCast(state, give) {
  const rows = state.cast.map((character, index) => ({ ...character, index, edition: view.edition }));
  update($("#cast"), rows, ({ name, face, faces, index }) =>
    h(
      "li",
      {},
      h(
        "button.row",
        { title: `Name the selected faces, or all, ${name}`, onclick: () => give(name) },
        face == null ? h("span.initial", {}, slice(name, 0, 1)) : thumbnail(face),
        h("span.cut", {}, name),
        faces > 0 && h("small", {}, number(faces)),
        h("kbd", {}, index < 9 && index + 1),
      ),
    ),
  );
  $("#no-cast").hidden = rows.length > 0;
}

export function drawEvidence(question, play) {
  const rows = (question?.captions ?? []).map(({ face, text, start, end }) =>
    h(
      "li",
      {},
      h(
        "button.row",
        { onclick: () => play(face) },
        thumbnail(face),
        h("span", {}, slice(text, 0, start), h("mark", {}, slice(text, start, end)), slice(text, end)),
      ),
    ),
  );
  fill($("#evidence"), rows.length ? rows : question && h("p.soft", {}, "No caption supports a name for these faces."));
}
