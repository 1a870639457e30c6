// The cast list, and choosing, renaming, merging and removing characters.

import { view } from "./api.js";
import { $, count, h, slice, update } from "./dom.js";
import { NO_CHARACTER } from "./labels.js";
import { decide, names, state } from "./movie.js";
import { thumbnail } from "./panels.js";
import { pick } from "./picker.js";

const REMOVE = { value: null, text: "Remove from the cast", note: "a false name: the words stay" };
const sameLetters = (one, other) => one.toLowerCase() === other.toLowerCase();

/** `keys` for the digits, each of which calls `give` with that member of the cast. */
export const digitKeys = (give) =>
  Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((key) => [key, () => key <= state.cast.length && give(names()[key - 1])]));

/** Resolves to a name or the `value` of one of `others`. Another letter case makes no new character, but may correct one. */
export async function pickName(heading, { others = NO_CHARACTER, ...options } = {}) {
  const typedAs = (typed) => {
    const character = names().find((name) => sameLetters(name, typed));
    if (character === typed || NO_CHARACTER.some(({ value }) => sameLetters(value, typed))) return null;
    if (character) return { value: { character, becomes: typed }, text: typed, note: `spell ${character} so everywhere` };
    return { value: typed, text: typed, note: "add as a new character" };
  };
  const answer = await pick(heading, [...names().map((name) => ({ value: name, text: name })), ...others], { typedAs, ...options });
  if (!answer?.becomes) return answer;
  return (await decide("cast", answer, [])) ? answer.becomes : undefined;
}

export async function renameCharacter(character) {
  const others = names().filter((name) => name !== character);
  const merges = others.map((name) => ({ value: name, text: name, note: "merge: they are one person", wholeOnly: true }));
  const typedAs = (typed) => typed !== character && !others.includes(typed) && { value: typed, text: typed, note: "rename everywhere" };
  const becomes = await pick(`Rename ${character}, or merge or remove`, [...merges, { ...REMOVE, wholeOnly: true }], { typedAs });
  if (becomes !== undefined) await decide("cast", { character, becomes });
}

export function drawCast(choose) {
  const rows = state.cast.map((character, index) => ({ ...character, index, token: view.token }));
  update($("#cast"), rows, ({ name, face, faces, index }) =>
    h(
      "li",
      {},
      h(
        "button.row",
        { onclick: () => choose(name) },
        face == null ? h("span.initial", {}, slice(name, 0, 1)) : thumbnail(face),
        h("span.cut", {}, name),
        faces > 0 && h("small", {}, count(faces, "face")),
        h("kbd", {}, index < 9 && index + 1),
      ),
      h("button.edit", { title: "Rename, merge or remove", "aria-label": `Rename ${name}`, onclick: () => renameCharacter(name) }, "✎"),
    ),
  );
  $("#no-cast").hidden = rows.length > 0;
}
