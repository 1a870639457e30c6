// A face's clip, playing under its boxes.

import { get, media, view } from "./api.js";
import { drawCaptions } from "./captions.js";
import { $, fill, h, title, warn } from "./dom.js";
import { NO_CHARACTER, pick } from "./picker.js";

const dialog = $("#player");
const video = $("#player video");
let board;
let clip;
let opened; // the face whose clip this is
let chosen; // the face that N and S are about
let at = 0; // the frame on screen, counted from the clip's first

const describe = (face) => get("/api/clip", { movie: view.movie, edition: view.edition, face });
const subject = () => clip.faces.find(({ face }) => face === chosen);
const partAt = (face, frame) => face.parts.findLast((part) => part.first_frame <= frame);

export async function openPlayer(face, actions) {
  try {
    clip = await describe(face);
  } catch (error) {
    return warn(error.message);
  }
  [board, opened] = [actions, face];
  fill($("#boxes"));
  choose({ face });
  $("#screen").style.setProperty("--aspect", clip.aspect);
  $("#seek").max = clip.times.length - 1;
  fill($("#clip-name"), clip.name);
  fill($("#clip-status"), "Preparing the clip…");
  video.src = media("clip", face);
  dialog.showModal();
  dialog.focus();
  seek(subject().first_frame - clip.first_frame);
  video.play().catch(() => {}); // refused only if the clip is closed or fails first, which `onerror` reports
  draw();
}

function draw() {
  const boxes = clip.faces.map((face) => h("div.box", { "data-face": face.face, onclick: () => choose(face) }, h("span")));
  fill($("#boxes"), boxes);
  drawCaptions(clip.captions, board.names, (fields) => change("mention", fields));
  place();
}

function choose({ face }) {
  chosen = face;
  $("#name-face img").src = media("face", face);
  place();
}

function place() {
  const frame = clip.first_frame + at;
  clip.faces.forEach((face, index) => {
    const [element, box] = [$("#boxes").children[index], face.boxes[frame - face.first_frame]];
    if (!element || (element.hidden = !box)) return;
    const [left, top, right, bottom] = box;
    const { label, decided, tied = [] } = partAt(face, frame);
    element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
    element.classList.toggle("chosen", face.face === chosen);
    element.classList.toggle("high", top < 0.05);
    element.firstChild.textContent = `${title(label) ?? tied.join(" or ")}${decided ? "" : "?"}`;
  });
  clip.captions.forEach(({ cue }, index) => {
    const elsewhere = cue != null && !(cue[0] <= clip.times[at] && clip.times[at] < cue[1]);
    $("#clip-captions").children[index]?.classList.toggle("elsewhere", elsewhere);
  });
  $("#seek").value = at;
  fill($("#frame-number"), `frame ${frame}`);
}

function seek(index) {
  at = Math.max(0, Math.min(index, clip.times.length - 1));
  video.currentTime = clip.times[at] + 0.002; // just inside the frame, whatever the browser rounds
  place();
}

function follow(_, { mediaTime }) {
  if (!video.paused) {
    at = Math.max(0, clip.times.findLastIndex((time) => time <= mediaTime + 0.002));
    place();
  }
  video.requestVideoFrameCallback(follow);
}

/** Stop on the very frame whose boxes are showing, or some frames from it. */
function hold(step = 0) {
  video.pause();
  seek(at + step);
}

async function refresh() {
  clip = await describe(opened);
  draw();
  dialog.focus();
}

async function change(action, fields, faces) {
  if (await board.decide(action, fields, faces)) await refresh();
}

/** Save the labels that begin on these frames, and keep the face's other parts. */
function relabel(face, starts) {
  const parts = Object.fromEntries([...face.parts.map((part) => [part.first_frame, part.label]), ...starts]);
  return change("split", { face: face.face, parts }, [face.face]);
}

async function name() {
  const face = subject();
  const part = face.parts.length > 1 && (partAt(face, clip.first_frame + at) ?? face.parts[0]);
  const label = await pick(part ? `From frame ${part.first_frame} on, this is` : "Name this face", board.names());
  if (label === undefined) return;
  await (part ? relabel(face, [[part.first_frame, label]]) : change("label", { faces: [face.face], label }, [face.face]));
}

async function split() {
  hold();
  const [face, frame] = [subject(), clip.first_frame + at];
  if (frame <= face.first_frame || frame > face.last_frame) return warn("Go to the first frame on which the box shows someone else.");
  const current = partAt(face, frame - 1);
  const before = current.decided ? current.label : await pick(`Before frame ${frame}, this is`, board.names(), NO_CHARACTER, current.label);
  const after = before && (await pick(`From frame ${frame} on, this is`, board.names()));
  if (after) await relabel(face, [[current.first_frame, before], [frame, after]]);
}

const toggle = () => (video.paused ? video.play() : hold());

video.loop = true;
video.requestVideoFrameCallback(follow);
video.onloadeddata = () => fill($("#clip-status"));
video.onplay = video.onpause = () => fill($("#play span"), video.paused ? "Play" : "Pause");
video.onerror = async () => {
  const answer = await fetch(video.src).then((response) => response.json()).catch(() => null);
  fill($("#clip-status"), answer?.detail ?? "This browser cannot play H.264 video, or the server has stopped.");
};
dialog.onclose = () => dialog.open || video.pause();
$("#seek").oninput = (event) => hold(event.target.valueAsNumber - at);
$("#play").onclick = toggle;
$("#name-face").onclick = name;
$("#split").onclick = split;
$("#close-player").onclick = () => dialog.close();

export const playerKeys = {
  " ": toggle,
  n: name,
  s: split,
  m: () => $(".word")?.focus(),
  z: () => board.undo().then(refresh),
  ArrowLeft: (event) => hold(event.shiftKey ? -10 : -1),
  ArrowRight: (event) => hold(event.shiftKey ? 10 : 1),
};
