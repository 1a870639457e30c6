// A face's clip in a dialog, where faces are named and divided, and mentions corrected.

import { portrait } from "./api.js";
import { drawCaption } from "./captions.js";
import { pickName } from "./cast.js";
import { $, fill, h, warn } from "./dom.js";
import { decide, redo, undo } from "./movie.js";
import { Screen, partAt } from "./screen.js";

const dialog = $("#player");
const screen = new Screen($("#player .screen"), { onbox: ({ face }) => screen.choose(face), onframe: follow });

export async function openPlayer(face) {
  fill($("#clip-captions"));
  dialog.showModal();
  dialog.focus();
  if (await screen.open({ face })) draw();
}

function draw() {
  const { name, captions } = screen.clip;
  fill($("#clip-name"), name);
  fill(
    $("#clip-captions"),
    captions.map((caption) => drawCaption(caption, (action, fields) => change(action, fields, []))),
    h("small", {}, captions.length ? "To correct a mention, click a word or drag over several." : "No caption describes this moment."),
  );
  follow();
}

/** N is about a face on screen: the chosen one or, while that is away, the only other. */
function faceToName() {
  const { inView, subject } = screen;
  return inView.includes(subject) ? subject : inView.length === 1 ? inView[0] : null;
}

function follow() {
  const [face, image] = [faceToName(), $("#name-face img")];
  $("#name-face").disabled = !face;
  if (face && image.getAttribute("src") !== portrait(face.face)) image.src = portrait(face.face);
  screen.clip.captions.forEach(({ cue }, index) => {
    const elsewhere = cue != null && !(cue[0] <= screen.seconds && screen.seconds < cue[1]);
    $("#clip-captions").children[index]?.classList.toggle("elsewhere", elsewhere);
  });
}

async function refresh() {
  if (await screen.refresh()) draw();
  dialog.focus();
}

async function change(action, fields, leaving) {
  if (await decide(action, fields, leaving)) await refresh();
}

/** Save the labels that begin on these frames, and keep the face's other parts. */
async function relabel({ face }, starts) {
  await screen.refresh(); // the picker may have corrected the spelling of another part's name
  const kept = screen.clip.faces.find((other) => other.face === face).parts.map((part) => [part.first_frame, part.label]);
  return change("divide", { face, parts: Object.fromEntries([...kept, ...starts]) }, [face]);
}

async function name() {
  if (!screen.clip) return;
  screen.hold();
  const face = faceToName();
  if (!face) return warn("Click the box of the face to name.");
  screen.choose(face.face);
  const part = face.parts.length > 1 && partAt(face, screen.frame);
  const label = await pickName(part ? `From frame ${part.first_frame} on, this is` : "Name this face", { face: face.face });
  if (label === undefined) return;
  await (part ? relabel(face, [[part.first_frame, label]]) : change("label", { faces: [face.face], label }, [face.face]));
}

async function divide() {
  if (!screen.clip) return;
  screen.hold();
  const { subject: face, frame } = screen;
  if (frame <= face.first_frame || frame > face.last_frame) return warn("Go to the first frame on which the box shows someone else.");
  const current = partAt(face, frame - 1);
  const before = current.decided ? current.label : await pickName(`Before frame ${frame}, this is`, { first: current.label });
  const after = before && (await pickName(`From frame ${frame} on, this is`));
  if (after) await relabel(face, [[current.first_frame, before], [frame, after]]);
}

dialog.onclose = () => dialog.open || screen.close();
$("#name-face").onclick = name;
$("#divide").onclick = divide;
$("#close-player").onclick = () => dialog.close();

export const playerKeys = {
  " ": () => screen.toggle(),
  v: () => screen.toggleSound(),
  n: name,
  s: divide,
  m: () => $("#player .word")?.focus(),
  z: (event) => (event.shiftKey ? redo() : undo()).then(refresh),
  ArrowLeft: (event) => screen.hold(event.shiftKey ? -10 : -1),
  ArrowRight: (event) => screen.hold(event.shiftKey ? 10 : 1),
};
