// Choosing from a list, with completion.

import { $, fill, h } from "./dom.js";
import { thumbnail } from "./panels.js";

const dialog = $("#picker");
const input = $("#picker input");

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const WHOLE = 1; // the last rank at which all of a text was typed

/** Lower is better: the very text, the text in another case, its start, the start of a later word of a name. -1 is no match. */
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
 * Enter takes the first. So a new name comes before those that merely hold its letters, as Joanna does Ann's,
 * and before a `wholeOnly` choice that it merely begins.
 */
function matching(choices, typed, typedAs) {
  if (!typed) return choices;
  const ranked = choices.map((choice) => [rank(choice, typed), choice]).filter(([order, choice]) => order >= 0 && (order <= WHOLE || !choice.wholeOnly));
  const found = ranked.sort((a, b) => a[0] - b[0]).map(([, choice]) => choice);
  const holding = choices.filter((choice) => (!choice.note || choice.wholeOnly) && !found.includes(choice) && fold(choice.text).includes(fold(typed)));
  return [...found, typedAs(typed), ...holding].filter(Boolean);
}

/**
 * Resolves to the `value` of a choice, or to undefined if the reviewer backs out. `typedAs(text)` may make a choice
 * of what is typed. A bare Enter takes nothing, unless `first` is the value that stands now. `face` is shown.
 */
export function pick(heading, all, { typedAs, first, face }) {
  const current = all.filter((choice) => first != null && choice.value === first);
  const choices = [...new Set([...current, ...all])];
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
          { role: "option", "aria-selected": String(index === at), onclick: (event) => event.detail < 2 && finish(choice) },
          h("span.cut", {}, choice.text),
          h("small", {}, choice.note),
        ),
      );
      fill($("#choices"), items);
      items[at]?.scrollIntoView({ block: "nearest" });
    };
    input.oninput = () => {
      const typed = input.value.trim().replace(/\s+/g, " ").normalize();
      [shown, at] = [matching(choices, typed, typedAs), typed || current.length ? 0 : -1];
      draw();
    };
    input.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.isComposing || !(step || event.key === "Enter")) return;
      event.preventDefault();
      event.stopPropagation();
      if (step) {
        at = (Math.max(at + step, -1) + shown.length) % Math.max(shown.length, 1);
        draw();
      } else if (!event.repeat && shown[at]) finish(shown[at]);
    };
    dialog.oncancel = () => resolve(undefined);
    dialog.onclick = (event) => event.target === dialog && event.detail < 2 && finish();
    fill($("#picker-title"), face != null && thumbnail(face), heading);
    input.value = "";
    input.oninput();
    dialog.showModal();
  });
}
