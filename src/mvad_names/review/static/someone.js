// One SOMEONE: its clip, the proposed name, and the face that is meant.

import { portrait, post, view } from "./api.js";
import { drawCaption } from "./captions.js";
import { digitKeys, pickName } from "./cast.js";
import { $, button, fill, h, likelihood, slice } from "./dom.js";
import { isCharacter } from "./labels.js";
import { decide, ifSeen, isGone, state } from "./movie.js";
import { Screen, clipAddress, nameOf, partAt } from "./screen.js";

const STAYS = { value: "unknown", text: "Stays SOMEONE", note: "outside the cast, or impossible to tell" };

const screen = new Screen($("#someone .screen"), { onbox: answerWith, onready: prepareNext });
let question; // with the reviewer's own choice of `face` and `label` once they have `pointed`

const isAnswered = () => view.queue === "answered" && !question.pointed;

function show(leaving) {
  const stays = leaving && question && state.question?.id === question.id;
  const { face, label, pointed } = stays ? question : {};
  question = pointed ? { ...state.question, face, pointed, label: isGone(label) ? null : label, confidence: null } : state.question;
  draw();
  if (!question) screen.close();
  else (stays ? screen.refresh() : screen.open({ clip: question.clip, face: question.face })).then(draw);
  return question;
}

function draw() {
  fill($("#clip-faces"), question && screen.clip?.faces.map(drawFace));
  $("#clip-faces [aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (!question) return fill($("#prompt"));
  const { label, confidence, face, pointed, start } = question;
  const answered = isAnswered();
  screen.proposal = isCharacter(label) && !answered ? `${label}?` : null;
  screen.choose(face, pointed);
  const heading = answered ? (isCharacter(label) ? label : "Not named") : label == null ? "Who is this?" : `Is this ${label}?`;
  return fill(
    $("#prompt"),
    h("h1", {}, h("span.cut", {}, heading), likelihood(confidence)),
    drawCaption(question, (action, fields) => decide(action, fields, []), start),
    h(
      "div.actions",
      {},
      !answered && button("button.primary", label == null ? "Name" : "Accept", "Enter", accept),
      button("button", "Another name…", "N", name),
      button("button", STAYS.text, "U", () => giveAtOnce(STAYS.value)),
      button("button", "Face not in view", "X", () => point(null), face == null),
    ),
    h("small.hint.cut", {}, face == null ? "No face is marked. Click the one that is meant, or give a name." : "If another face is meant, click it. With Shift, you choose its name."),
  );
}

function drawFace(face) {
  const attributes = { "aria-current": String(face.face === question.face), "data-face": face.face, onclick: (event) => answerWith(face, event) };
  return h("button.person", attributes, h("img", { src: portrait(face.face), alt: "" }), h("small.cut", {}, nameOf(face.parts[0])));
}

function answers(character, beside_name = false) {
  const { clip, caption, text, start, end, face, pointed } = question;
  return [{ clip, caption, text, start, end, character, face, pointed, beside_name }];
}

/** While this clip plays, the server works out what the likeliest answer leads to, and converts that clip. */
async function prepareNext() {
  if (!question) return;
  try {
    const { question: next } = await post("/api/foresee", { view, answers: answers(question.label ?? STAYS.value) });
    if (next) await fetch(clipAddress({ clip: next.clip, face: next.face }), { headers: { Range: "bytes=0-0" } });
  } catch {
    // Any fault is told when the reviewer gets there.
  }
}

function give(character, besideName) {
  if (question && character !== undefined) decide("mentions", { answers: answers(character, besideName) });
}

const giveAtOnce = ifSeen(give);

const name = ifSeen(async () => {
  if (!question) return;
  const heading = `Who is “${slice(question.text, question.start, question.end)}”?`;
  give(await pickName(heading, { others: [STAYS], face: question.face }), true);
});

function accept() {
  if (!question || isAnswered()) return;
  if (question.label == null) name();
  else giveAtOnce(question.label);
}

/** Say that this face is meant, or none. Nothing is saved yet. */
function point(face) {
  if (!question) return;
  const label = face ? partAt(face, screen.frame).label : question.label;
  question = { ...question, face: face?.face, pointed: true, label: isCharacter(label) ? label : null, confidence: null };
  draw();
}

/** A click on another face answers with its name. On the marked face, or one without a name, it opens the picker. */
function answerWith(face, event) {
  ifSeen(() => {
    const picks = event.shiftKey || face.face === question.face;
    point(face);
    return picks ? name() : accept();
  })();
}

function pointAtNext(step) {
  const faces = screen.clip?.faces ?? [];
  const at = faces.findIndex(({ face }) => face === question.face);
  if (faces.length) point(faces.at(at < 0 ? Math.min(step, 0) : (at + step) % faces.length));
}

const keys = {
  Enter: accept,
  n: name,
  u: () => giveAtOnce(STAYS.value),
  x: () => point(null),
  m: () => $("#prompt .word")?.focus(),
  v: () => screen.toggleSound(),
  " ": () => screen.toggle(),
  ArrowLeft: () => pointAtNext(-1),
  ArrowRight: () => pointAtNext(1),
  ...digitKeys(giveAtOnce),
};

export const someonePane = { element: $("#someone"), show, hide: () => screen.close(), choose: giveAtOnce, keys };
