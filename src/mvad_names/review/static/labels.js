// The two labels that are no character, and what the page calls them.

const TITLES = new Map([
  ["unknown", "Outside the cast"],
  ["wrong", "Not a face"],
]);

export const title = (label) => TITLES.get(label) ?? label;
export const isCharacter = (label) => label != null && !TITLES.has(label);

/** As choices for the picker. */
export const NO_CHARACTER = [...TITLES].map(([value, text]) => ({ value, text, note: value }));
