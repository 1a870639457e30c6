// The list of movies, with their progress and what to run next.

import { address, get } from "./api.js";
import { applyButton, drawApply, unapplied } from "./apply.js";
import { $, count, fill, h, number, progressBar } from "./dom.js";

function summary({ checked, agreed, disputed, unconfirmed, unmatched, reviewed, faces, someones }) {
  const facts = [
    !faces ? "No face was found" : reviewed === faces ? "Every face has a label" : `${count(faces - reviewed, "face")} to name`,
    someones && count(someones, "SOMEONE"),
    checked && `${number(checked)} checked twice, ${Math.floor((100 * agreed) / checked)}% in agreement`,
    disputed && count(disputed, "disagreement"),
    unconfirmed && `${number(unconfirmed)} waiting for another reviewer`,
    unmatched && `${count(unmatched, "decision")} kept without a match`,
  ];
  return facts.filter(Boolean).join(" · ");
}

export async function showHome() {
  const home = $("#home");
  home.hidden = false;
  try {
    const project = await get("/api/project");
    const { movies, orphans } = project;
    const left = unapplied(project);
    drawApply(project);
    const rows = movies.map((movie) => h("a", { href: address("#", { movie }) }, h("strong.cut", {}, movie), h("span.soft", {}, "…")));
    fill(
      home,
      h("h1", {}, "Movies"),
      h("p.soft", {}, "Open a movie to check who each face and each SOMEONE is. Every decision is saved as you make it, so you can stop at any time."),
      left.length > 0 && h("p.next", {}, left.join(" "), applyButton(project)),
      orphans > 0 && h("p.next", {}, `${count(orphans, "decision")} kept for videos that are no longer in the source.`),
      h("div.movies", {}, rows),
    );
    // One at a time, so that opening a movie never waits behind the others.
    for (const [index, movie] of movies.entries()) {
      if (home.hidden || !rows[index].isConnected) return;
      const progress = await get("/api/progress", { movie });
      fill(rows[index].lastChild, summary(progress)).after(progressBar(progress));
    }
  } catch (error) {
    fill(home, h("h1", {}, "Nothing to review just now"), h("p.next", {}, error.message));
  }
}
