// A question on faces: a grid of them, and what the reviewer can answer.

import { view } from "./api.js";
import { digitKeys, pickName, renameCharacter } from "./cast.js";
import { $, button, count, fill, h, likelihood, number } from "./dom.js";
import { Grid } from "./grid.js";
import { isCharacter, title } from "./labels.js";
import { decide, ifSeen, isGone, state } from "./movie.js";
import { drawEvidence, heading, thumbnail } from "./panels.js";
import { openPlayer } from "./player.js";

const grid = new Grid($("#grid"), { onselect: drawHeader, onopen: play, content: (face) => thumbnail(face, `Face ${face}`) });
let question;

const targets = () => (grid.selected.size ? [...grid.selected] : grid.faces);
const accepts = () => view.queue !== "named" || question.chosen;
const renames = () => view.queue === "named" && isCharacter(question.label) && !question.chosen && !grid.selected.size;

/** Returns the question in front. With `leaving`, those faces go, and the question stays for as long as it has faces. */
function show(leaving) {
  if (leaving) grid.remove(leaving);
  if (!leaving || !grid.faces.length || isGone(question.label)) {
    question = state.question;
    grid.show(question?.faces ?? [], question?.notes ?? {});
    drawEvidence(question, play);
  } else if (state.question?.id === question.id && state.question.label === question.label) drawEvidence(state.question, play);
  drawHeader();
  return question;
}

function drawHeader() {
  if (!question) return fill($("#prompt"));
  const { label, confidence, reason, alternatives, examples } = question;
  const left = grid.faces.length - grid.selected.size;
  const verb = label == null ? "Name" : "Accept";
  const wording = label == null || !accepts() ? heading(question) : isCharacter(label) ? `Is this ${label}?` : `${title(label)}?`;
  return fill(
    $("#prompt"),
    examples.length > 0 && h("div.examples", {}, h("small", {}, "Named so far"), examples.map((face) => thumbnail(face))),
    h("h1", {}, h("span.cut", {}, wording), likelihood(confidence)),
    h("p.soft", {}, grid.faces.length > 1 ? `${count(grid.faces.length, "face")}, the least typical first. ${reason}` : reason),
    // Selecting changes no button's width: the faces would move under the pointer, between two clicks.
    h(
      "div.actions",
      {},
      accepts() && button("button.primary", grid.faces.length > 1 ? `${verb} ${number(left)}` : verb, "Enter", () => accept(), left === 0),
      alternatives.map((other) => button("button", title(other), null, () => giveAtOnce(other))),
      button("button.wide", renames() ? "Rename or merge…" : "Another name…", "N", name),
      button("button", title("unknown"), "U", () => giveAtOnce("unknown")),
      button("button", title("wrong"), "W", () => giveAtOnce("wrong")),
    ),
    grid.selected.size
      ? h("small.hint.cut.selection", {}, `${number(grid.selected.size)} selected. `, accepts() ? `${verb} refuses them this name; any other answer is for them alone.` : "Choose another label.")
      : h("small.hint.cut", {}, left > 1 && "Click any face that does not belong. ", "Double-click a face to see its clip and correct its caption."),
  );
}

const give = (label, faces) => label !== undefined && faces.length > 0 && decide("label", { faces, label }, faces);
const giveAtOnce = ifSeen((label) => give(label, targets()));
const pickFor = (faces) => pickName(`Name ${count(faces.length, "face")}`);

const name = ifSeen(async () => {
  const faces = targets();
  if (faces.length) await (renames() ? renameCharacter(question.label) : give(await pickFor(faces), faces));
});

const accept = ifSeen(async (withAnotherName = false) => {
  const [faces, refused] = [grid.unselected, [...grid.selected]];
  if (!faces.length || !accepts()) return;
  const label = (!withAnotherName && question.label) || (await pickFor(faces));
  if (label !== undefined) await decide("label", { faces, label, refused });
});

/** A click on the cast names the selected faces. For a whole grid it only proposes the name, which Enter accepts. */
function choose(label) {
  if (grid.selected.size || !question) return giveAtOnce(label);
  question = { ...question, label, chosen: true, confidence: null, reason: "You chose this name.", alternatives: [], examples: [] };
  return drawHeader();
}

function play(face = grid.current) {
  if (face !== undefined) openPlayer(face);
}

const keys = {
  Enter: (event) => accept(event.shiftKey),
  n: name,
  u: () => giveAtOnce("unknown"),
  w: () => giveAtOnce("wrong"),
  p: () => play(),
  ...grid.keys,
  ...digitKeys(giveAtOnce),
};

export const facePane = { element: $("#grid"), show, choose, keys };
