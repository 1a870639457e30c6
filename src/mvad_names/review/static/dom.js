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

/** Make `list` hold `build(item)` for each item. A row whose item is as it was stays, and is not laid out again. */
export function update(list, items, build) {
  const keys = items.map((item) => JSON.stringify(item));
  for (const row of [...list.children]) if (!keys.includes(row.key)) row.remove();
  keys.forEach((key, index) => {
    const here = list.children[index] ?? null;
    if (here?.key === key) return;
    const row = [...list.children].slice(index).find((other) => other.key === key) ?? Object.assign(build(items[index]), { key });
    list.insertBefore(row, here);
  });
}

export const number = new Intl.NumberFormat("en").format;
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** The server counts offsets in code points, and JavaScript's strings do not. */
export const slice = (text, start, end) => [...text].slice(start, end).join("");

export const button = (spec, text, key, onclick, disabled) => h(spec, { onclick, disabled }, h("span.cut", {}, text), key && h("kbd", {}, key));

const SURE_PERCENT = 90; // as `SURE` in caption_board.py, so that a green badge means one thing

export function likelihood(confidence) {
  const percent = Math.min(99, Math.round(100 * confidence));
  return confidence != null && h(percent >= SURE_PERCENT ? "span.badge.sure" : "span.badge", {}, `${percent}% likely`);
}

/** Bars one over another, each for a part of the `whole`. */
export function meter(parts, whole = 1) {
  const bars = parts.map((part) => {
    const bar = h("i");
    bar.style.width = `${(100 * part) / Math.max(whole, 1)}%`;
    return bar;
  });
  return h("div.meter", {}, bars);
}

export function progressBar({ faces, reviewed, checked }) {
  const hint = { title: `${number(reviewed)} reviewed, ${number(checked)} of them by a second reviewer` };
  return h("div.progress", hint, meter([reviewed, checked], faces), `${number(reviewed)} of ${count(faces, "face")}`);
}

const ALERT_MS = 10_000; // long enough to read two lines
let alertTimer;

export function warn(message) {
  const alert = fill($("#alert"), message);
  alert.togglePopover(false); // shown anew, it rises above any open dialog
  alert.showPopover();
  clearTimeout(alertTimer);
  alertTimer = setTimeout(() => alert.togglePopover(false), ALERT_MS);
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
