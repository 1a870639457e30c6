// What is still unapplied, and the button that runs the pipeline and then offers the named caption files.

import { address, get, post, status, view } from "./api.js";
import { $, count, fill, h, meter, warn } from "./dom.js";

const POLL_MS = 500;
const dialog = $("#applying");
let following = false;
let whenDone;

export const onApplied = (listener) => (whenDone = listener);

/** A sentence for each reason why the labels, the captions or the release lack a decision. */
export function unapplied({ pending, unfinished }, { disputed, unconfirmed, unmatched } = {}) {
  return [
    pending && `${count(pending, "change")} to apply.`,
    unfinished && "The last run has not reached its end.",
    disputed && `${count(disputed, "disagreement")} to settle.`,
    unconfirmed && `${count(unconfirmed, "label")} will not count until another reviewer agrees.`,
    unmatched && `${count(unmatched, "decision")} kept for a face or a caption that is gone.`,
  ].filter(Boolean);
}

const needed = ({ pending, unfinished }) => pending > 0 || unfinished;

export const applyButton = (state) => h("button.primary", { onclick: () => open(needed(state)) }, needed(state) ? "Apply now" : "Named captions");

/** The button in the top bar. */
export function drawApply(state) {
  const text = following ? "Applying…" : needed(state) ? "Apply" : "Files";
  Object.assign(fill($("#apply"), text, state.pending > 0 && h("b", {}, state.pending)), { hidden: false, onclick: () => open(needed(state)) });
}

async function open(start) {
  dialog.showModal();
  if (following) return;
  following = true;
  fill($("#applying section"));
  const run = await follow(start).catch((error) => ({ state: "failed", cause: error.message, files: [] }));
  following = false;
  draw(run);
  if (run.project) drawApply(run.project);
  if (run.watched) whenDone();
  if (dialog.open) return;
  if (run.state === "failed") warn(`The run stopped, and your decisions are safe. ${run.cause}`);
  else if (run.state === "done") status("✓ Applied");
}

/** The run once it has ended, with the `project` and the open movie's `progress` as they are then. */
async function follow(start) {
  let run = await (start ? post("/api/apply") : get("/api/apply"));
  const watched = run.state === "running";
  if (watched) fill($("#apply"), "Applying…");
  while (run.state === "running") {
    draw(run);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    run = await get("/api/apply");
  }
  const progress = view.movie ? await get("/api/progress", { movie: view.movie }) : {};
  return { ...run, watched, progress, project: await get("/api/project") };
}

function draw({ state, stage, done = 0, cause, files, project, progress }) {
  const note = (...words) => h("p.soft", {}, ...words);
  const link = (name) => h("li", {}, h("a.cut", { href: address("/media/captions", { name }), download: "" }, name));
  const list = files.length > 0 && h("ul.files", {}, files.map(link));
  const show = (heading, ...rest) => fill($("#applying section"), h("h2", {}, heading), ...rest);
  if (state === "failed") return show("The run stopped", note("Your decisions are safe. Mend this, then apply again."), h("pre", {}, cause));
  if (state === "running") {
    const bar = h("div.progress", {}, meter([done]), stage ? `Stage: ${stage}` : "Starting…");
    return show("Applying your decisions", bar, note("You can close this and go on. New decisions wait for the next time."), list);
  }
  return show(
    state === "done" ? "Applied" : "Named captions",
    list || note("There is no caption file."),
    unapplied(project, progress).map((sentence) => h("p", {}, sentence)),
    progress.someones > 0 && note(`${count(progress.someones, "SOMEONE")} in this movie had no answer, and got a name only if the pipeline was sure.`),
    state === "done" && note("To share your decisions, commit ", h("code", {}, "data/review"), "."),
  );
}

$("#applying button").onclick = () => dialog.close();
