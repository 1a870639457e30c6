// A page of SOMEONEs whose names are sure, accepted at a stroke.

import { $, button, count, fill, h, number } from "./dom.js";
import { Grid } from "./grid.js";
import { decide, ifSeen, state } from "./movie.js";
import { quote, thumbnail } from "./panels.js";
import { openPlayer } from "./player.js";

let page = [];
const play = (index = grid.current) => page[index] && openPlayer(page[index].face);
const card = (index) => [thumbnail(page[index].face), h("span", {}, h("strong.cut", {}, page[index].label), quote(page[index]))];
const grid = new Grid($("#sure"), { onselect: drawHeader, onopen: play, content: card });

/** What was marked as wrong stays so while the reviewer corrects something in a clip. */
function show(leaving) {
  const marked = new Set(leaving && [...grid.selected].map((index) => page[index].id));
  page = state.page ?? [];
  grid.show([...page.keys()]);
  page.forEach(({ id }, index) => marked.has(id) && grid.toggle(index));
  drawHeader();
  return state.question;
}

function drawHeader() {
  if (!page.length) return fill($("#prompt"));
  const left = grid.unselected.length;
  return fill(
    $("#prompt"),
    h("h1", {}, "Are these right?"),
    h("p.soft", {}, `${number(page.length)} of ${count(state.sure, "sure SOMEONE")}, each with the face that is meant.`),
    h("div.actions", {}, button("button.primary", left ? `Accept ${left}` : "Accept none", "Enter", accept)),
    grid.selected.size
      ? h("small.hint.cut.selection", {}, `${grid.selected.size} selected. Those stay SOMEONE, and come first among the least sure.`)
      : h("small.hint.cut", {}, "Click any that is wrong. Double-click one to see its clip."),
  );
}

const accept = ifSeen(() => {
  const answers = page.map(({ clip, caption, text, start, end, label, face }, index) => {
    const meaning = grid.selected.has(index) ? { refused: label } : { character: label, face };
    return { clip, caption, text, start, end, ...meaning };
  });
  if (answers.length) decide("mentions", { answers });
});

export const surePane = { element: $("#sure"), show, keys: { ...grid.keys, Enter: accept, p: () => play() } };
