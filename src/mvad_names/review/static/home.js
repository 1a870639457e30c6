// The list of movies, with their progress and what to run next.

import { address, get } from "./api.js";
import { $, count, fill, h, nextStep, number, progressBar } from "./dom.js";

function summary({ checked, agreed, disputed, unmatched, reviewed, faces }) {
  const facts = [
    reviewed === 0 ? "Not started" : reviewed === faces ? "Every face has a label" : `${number(faces - reviewed)} to name`,
    checked && `${number(checked)} checked twice, ${Math.floor((100 * agreed) / checked)}% in agreement`,
    disputed && count(disputed, "disagreement"),
    unmatched && `${count(unmatched, "decision")} kept without a matching face`,
  ];
  return faces ? facts.filter(Boolean).join(" · ") : "No face was found";
}

export async function showHome() {
  const home = $("#home");
  home.hidden = false;
  try {
    const { movies, pending, orphans } = await get("/api/project");
    const rows = movies.map((movie) => h("a", { href: address("#", { movie }) }, h("strong.cut", {}, movie), h("span.soft", {}, "…")));
    fill(
      home,
      h("h1", {}, "Movies"),
      h("p.soft", {}, "Open a movie to check who each face is. Every decision is saved as you make it, so you can stop at any time."),
      pending > 0 && h("p.next", {}, nextStep(pending)),
      orphans > 0 && h("p.next", {}, `${count(orphans, "decision")} kept for videos that are no longer in the source.`),
      movies.length ? h("div.movies", {}, rows) : h("p.soft", {}, "The source holds no video, so there is no face to review."),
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
