// A caption, in which any word, or run of words, can be corrected.

import { pickName } from "./cast.js";
import { h, slice } from "./dom.js";

const UNNAMED = { value: { character: "unknown" }, text: "A person who is not named", note: "the words stay" };
const NOBODY = { value: { person: false }, text: "Not a mention", note: "these words name no person" };
const removal = (character) => ({ value: { removes: character }, text: `Remove ${character} from the cast`, note: "a false name, wherever it stands" });

/** The caption as mentions, words and what lies between, with offsets in code points. */
function pieces({ text, mentions }) {
  const found = [];
  let start = 0;
  const wordsUntil = (end) => {
    slice(text, start, end)
      .split(/([\p{L}\p{M}\p{N}]+)/u)
      .forEach((run, index) => {
        const length = [...run].length;
        if (length) found.push({ start, end: (start += length), word: index % 2 === 1 });
      });
  };
  for (const mention of mentions) {
    wordsUntil(mention.start);
    found.push({ ...mention, word: true, mention: true });
    start = mention.end;
  }
  wordsUntil();
  return found;
}

/** `save(action, fields)` takes a correction. The mention that starts at `highlighted` stands out. */
export function drawCaption(caption, save, highlighted = null) {
  const all = pieces(caption);
  const words = all.filter((piece) => piece.word);
  let anchor = null;

  const run = (index) => words.slice(Math.min(anchor ?? index, index), Math.max(anchor ?? index, index) + 1);
  const highlight = (taken) => words.forEach((word) => word.element.classList.toggle("taken", taken.includes(word)));

  async function correct(index) {
    const taken = run(index);
    const [start, end] = [taken[0].start, taken.at(-1).end];
    const mention = taken.find((word) => word.mention);
    const others = [mention && NOBODY, UNNAMED, mention?.character && removal(mention.character)].filter(Boolean);
    anchor = null;
    const answer = await pickName(`Who is “${slice(caption.text, start, end)}”?`, { others, first: taken[0].character });
    highlight([]);
    const meaning = typeof answer === "string" ? { character: answer } : answer;
    if (meaning?.removes) save("cast", { character: meaning.removes });
    else if (meaning) save("mentions", { answers: [{ clip: caption.clip, caption: caption.caption, text: caption.text, start, end, ...meaning }] });
  }

  function onkey(event, index) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    if (!step) return correct(index);
    if (!words[index + step]) return;
    anchor = event.shiftKey ? (anchor ?? index) : null;
    words[index + step].element.focus();
    highlight(run(index + step));
  }

  words.forEach((word, index) => {
    const text = slice(caption.text, word.start, word.end);
    word.element = h(
      `span.word${word.mention ? ".mention" : ""}${word.origin === "review" ? ".corrected" : ""}${word.start === highlighted ? ".current" : ""}`,
      {
        role: "button",
        tabindex: index ? -1 : 0,
        "data-character": word.character !== text && word.character,
        onkeydown: (event) => onkey(event, index),
        onmousedown: (event) => {
          event.preventDefault();
          anchor = index;
        },
        onmouseenter: (event) => event.buttons && highlight(run(index)),
        onmouseup: (event) => event.button === 0 && correct(index),
      },
      text,
    );
  });
  const onmouseleave = () => {
    anchor = null;
    highlight([]);
  };
  return h("p.caption", { onmouseleave }, all.map((piece) => piece.element ?? slice(caption.text, piece.start, piece.end)));
}
