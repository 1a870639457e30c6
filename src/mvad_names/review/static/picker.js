// Choosing a name, with completion from the cast.

import { $, fill, h, title } from "./dom.js";

const dialog = $("#picker");
const input = $("#picker input");

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export const NO_CHARACTER = ["unknown", "wrong"].map((label) => ({ value: label, text: title(label), note: label }));

/** Lower is better: the whole text, its start, the start of a later word of a name. -1 is no match. */
function rank(choice, typed) {
  const texts = [choice.text, choice.note === choice.value ? choice.note : ""].map(fold);
  const tests = [
    () => choice.text === typed,
    (text) => text === fold(typed),
    (text) => text.startsWith(fold(typed)),
    (text) => !choice.note && text.includes(` ${fold(typed)}`),
  ];
  return tests.findIndex((test) => texts.some(test));
}

/**
 * Enter takes the first. So a new name comes before those that merely hold its letters, as Joanna does Ann's.
 * Another case makes no new name. An `unlisted` choice shows only once it is typed in full.
 */
function matching(all, typed) {
  const spelt = (choice) => typeof choice.value === "string" && choice.value.toLowerCase() === typed.toLowerCase();
  const choices = all.filter((choice) => !choice.unlisted || spelt(choice));
  if (!typed) return choices;
  const ranked = choices.map((choice) => [rank(choice, typed), choice]).filter(([order]) => order >= 0);
  const found = ranked.sort((a, b) => a[0] - b[0]).map(([, choice]) => choice);
  const added = choices.some(spelt) ? [] : [{ value: typed, text: typed, note: "add as a new character" }];
  const holding = choices.filter((choice) => !choice.note && !found.includes(choice) && fold(choice.text).includes(fold(typed)));
  return [...found, ...added, ...holding];
}

/** Resolves to a name or the `value` of one of `others`; to undefined if the reviewer backs out. */
export function pick(heading, names, others = NO_CHARACTER, first = undefined) {
  const choices = [...names.map((name) => ({ value: name, text: name })), ...others];
  choices.sort((a, b) => (b.value === first) - (a.value === first));
  const start = names.length ? 0 : -1; // with no cast yet, a bare Enter must not call a person unknown
  return new Promise((resolve) => {
    let shown;
    let at;
    const finish = (choice) => {
      dialog.close();
      resolve(choice?.value);
    };
    const draw = () => {
      const items = shown.map((choice, index) =>
        h(
          "li",
          { role: "option", "aria-selected": String(index === at), onclick: () => finish(choice) },
          h("span.cut", {}, choice.text),
          h("small", {}, choice.note),
        ),
      );
      fill($("#choices"), items);
      items[at]?.scrollIntoView({ block: "nearest" });
    };
    input.oninput = () => {
      const typed = input.value.trim().replace(/\s+/g, " ").normalize();
      [shown, at] = [matching(choices, typed), typed ? 0 : start];
      draw();
    };
    input.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.isComposing || !(step || event.key === "Enter")) return;
      event.preventDefault();
      event.stopPropagation();
      if (step) {
        at = (Math.max(at + step, -1) + shown.length) % shown.length;
        draw();
      } else if (!event.repeat && shown[at]) finish(shown[at]);
    };
    dialog.oncancel = () => resolve(undefined);
    dialog.onclick = (event) => event.target === dialog && finish();
    fill($("#picker-title"), heading);
    input.value = "";
    input.oninput();
    dialog.showModal();
  });
}
