// Choosing a name, with completion from the cast.

import { $, fill, h, title } from "./dom.js";

const dialog = $("#picker");
const input = $("#picker input");

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export const NO_CHARACTER = ["unknown", "wrong"].map((label) => ({ value: label, text: title(label), note: label }));

/** Lower is better: the whole name, its start, a word's start, anywhere. -1 is no match. */
function rank(choice, typed) {
  const texts = [choice.text, choice.note === choice.value ? choice.note : ""].map(fold);
  const tests = [
    () => choice.text === typed,
    (text) => text === fold(typed),
    (text) => text.startsWith(fold(typed)),
    (text) => text.includes(` ${fold(typed)}`),
    (text) => text.includes(fold(typed)),
  ];
  return tests.findIndex((test) => texts.some(test));
}

function matching(choices, typed) {
  if (!typed) return choices;
  const ranked = choices.map((choice) => [rank(choice, typed), choice]).filter(([order]) => order >= 0);
  const found = ranked.sort((a, b) => a[0] - b[0]).map(([, choice]) => choice);
  const known = choices.some((choice) => choice.value === typed);
  return known ? found : [...found, { value: typed, text: typed, note: "add as a new character" }];
}

/** Resolves to a name or the `value` of one of `others`; to undefined if the reviewer backs out. */
export function pick(heading, names, others = NO_CHARACTER, first = undefined) {
  const choices = [...names.map((name) => ({ value: name, text: name })), ...others];
  choices.sort((a, b) => (b.value === first) - (a.value === first));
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
      [shown, at] = [matching(choices, input.value.trim().replace(/\s+/g, " ").normalize()), 0];
      draw();
    };
    input.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.isComposing || !(step || event.key === "Enter")) return;
      event.preventDefault();
      event.stopPropagation();
      if (step) {
        at = (at + step + shown.length) % shown.length;
        draw();
      } else if (!event.repeat && shown.length) finish(shown[at]);
    };
    dialog.oncancel = () => resolve(undefined);
    dialog.onclick = (event) => event.target === dialog && finish();
    fill($("#picker-title"), heading);
    input.value = "";
    input.oninput();
    dialog.showModal();
  });
}
