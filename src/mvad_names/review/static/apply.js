// What is still unapplied, and the button that runs the pipeline and then offers the named caption files.

import { address, get, post } from "./api.js";
import { $, count, fill, h, meter } from "./dom.js";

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
  try {
    let run = await (start ? post("/api/apply") : get("/api/apply"));
    const ran = run.state === "running";
    for (draw(run); run.state === "running"; draw(run)) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      run = await get("/api/apply");
    }
    following = false;
    if (ran) whenDone();
  } catch (error) {
    following = false;
    draw({ state: "failed", cause: error.message, files: [] });
  }
}

function draw({ state, stage, done = 0, cause, files }) {
  const heading = { idle: "Named captions", running: "Applying your decisions", done: "Applied", failed: "The run stopped" }[state];
  const link = (name) => h("li", {}, h("a.cut", { href: address("/media/captions", { name }), download: "" }, name));
  fill(
    $("#applying section"),
    h("h2", {}, heading),
    state === "running" && h("div.progress", {}, meter([done]), stage ? `Stage: ${stage}` : "Starting…"),
    state === "running" && h("p.soft", {}, "You can close this and go on. New decisions wait for the next time."),
    state === "done" && h("p.soft", {}, "The labels, the captions, the release and the report are up to date. To share your decisions, commit ", h("code", {}, "data/review"), "."),
    state === "failed" && [h("p.soft", {}, "Your decisions are safe. Mend this, then apply again."), h("pre", {}, cause)],
    files.length > 0 ? h("ul.files", {}, files.map(link)) : ["idle", "done"].includes(state) && h("p.soft", {}, "There is no caption file."),
  );
}

$("#applying button").onclick = () => dialog.close();
