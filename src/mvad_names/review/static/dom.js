// Every element is built here, from nodes and strings, so that no name or caption is ever read as markup.

export const $ = (selector) => document.querySelector(selector);

/** `h("button.row", {onclick}, "text", child)`. Attributes and children that are null or false are left out. */
export function h(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** The server counts offsets in code points, and JavaScript's strings do not. */
export const slice = (text, start, end) => [...text].slice(start, end).join("");

export const title = (label) => (label === "unknown" ? "Outside the cast" : label === "wrong" ? "Not a face" : label);

export function progressBar({ faces, reviewed, checked }) {
  const bars = [reviewed, checked].map((done) => {
    const bar = h("i");
    bar.style.width = `${(100 * done) / Math.max(faces, 1)}%`;
    return bar;
  });
  const hint = { title: `${number(checked)} checked by a second reviewer` };
  return h("div.progress", hint, h("div.meter", {}, bars), `${number(reviewed)} of ${count(faces, "face")}`);
}

export function nextStep(pending) {
  if (!pending) return ["No new decisions since the last ", h("code", {}, "dvc repro"), "."];
  return [`${count(pending, "change")} to apply. Run `, h("code", {}, "dvc repro"), " and commit ", h("code", {}, "data/review"), "."];
}

let alertTimer;

export function warn(message) {
  const alert = fill($("#alert"), message);
  alert.togglePopover(false); // shown anew, it rises above any open dialog
  alert.showPopover();
  clearTimeout(alertTimer);
  alertTimer = setTimeout(() => alert.togglePopover(false), 10000);
}

/** Run the action that `keys` has for a key press. A held key repeats only if it moves. */
export function dispatch(event, keys) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const pressesButton = (key === "Enter" || key === " ") && event.target.matches("button, a");
  const browsers = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z");
  if (!Object.hasOwn(keys, key) || pressesButton || browsers) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) keys[key](event);
}
