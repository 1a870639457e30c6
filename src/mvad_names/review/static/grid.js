// The faces of one question, or the cards of one page, with a cursor and a selection.

import { fill, h } from "./dom.js";

const BATCH = 32; // tiles are made as they come into view, so that a thousand faces show as fast as ten
const FEW = 20; // so many faces have room to be shown larger

export class Grid {
  faces = [];
  selected = new Set();
  #tiles = [];
  #notes = {};
  #cursor = -1;
  #watcher;

  keys = {
    " ": () => this.toggle(),
    Escape: () => this.clear(),
    ArrowLeft: (event) => this.move(-1, 0, event.shiftKey),
    ArrowRight: (event) => this.move(1, 0, event.shiftKey),
    ArrowUp: (event) => this.move(0, -1, event.shiftKey),
    ArrowDown: (event) => this.move(0, 1, event.shiftKey),
  };

  /** `content(face)` gives what a tile shows. */
  constructor(element, { onselect, onopen, content }) {
    Object.assign(this, { element, onselect, onopen, content });
    const grow = (entries) => entries.some((entry) => entry.isIntersecting) && this.#makeTiles(this.#tiles.length + BATCH);
    this.#watcher = new IntersectionObserver(grow, { root: element, rootMargin: "200px" });
  }

  get current() {
    return this.faces[Math.max(this.#cursor, 0)];
  }

  get unselected() {
    return this.faces.filter((face) => !this.selected.has(face));
  }

  show(faces, notes = {}) {
    [this.faces, this.#notes, this.#tiles, this.#cursor] = [faces, notes, [], -1];
    this.selected.clear();
    this.element.classList.toggle("few", faces.length <= FEW);
    fill(this.element).scrollTop = 0;
    this.#makeTiles(BATCH);
  }

  /** Take faces out, and leave the others where the reviewer has already looked at them. */
  remove(faces) {
    const gone = new Set(faces);
    this.#tiles.forEach((tile, index) => gone.has(this.faces[index]) && tile.remove());
    this.#cursor -= this.faces.filter((face, index) => index < this.#cursor && gone.has(face)).length;
    this.#tiles = this.#tiles.filter((tile) => tile.isConnected);
    this.faces = this.faces.filter((face) => !gone.has(face));
    this.#cursor = Math.min(this.#cursor, this.faces.length - 1);
    faces.forEach((face) => this.selected.delete(face));
    this.#makeTiles(Math.max(this.#tiles.length, BATCH));
    this.#paint();
  }

  move(across, down, selecting) {
    const columns = getComputedStyle(this.element).gridTemplateColumns.split(" ").length;
    const wanted = this.#cursor < 0 ? 0 : this.#cursor + across + down * columns;
    this.#goTo(Math.max(0, Math.min(wanted, this.faces.length - 1)), selecting);
    this.#tiles[this.#cursor]?.scrollIntoView({ block: "nearest" });
  }

  toggle(index = Math.max(this.#cursor, 0)) {
    if (index >= this.faces.length) return;
    if (!this.selected.delete(this.faces[index])) this.selected.add(this.faces[index]);
    this.#goTo(index, false);
  }

  clear() {
    this.selected.clear();
    this.#paint();
  }

  #goTo(index, selecting) {
    const from = Math.max(this.#cursor, 0);
    if (selecting) this.faces.slice(Math.min(from, index), Math.max(from, index) + 1).forEach((face) => this.selected.add(face));
    this.#cursor = index;
    if (index >= this.#tiles.length) this.#makeTiles(index + BATCH);
    this.#paint();
  }

  #paint() {
    this.#tiles.forEach((tile, index) => {
      tile.ariaSelected = String(this.selected.has(this.faces[index]));
      tile.classList.toggle("cursor", index === this.#cursor);
    });
    this.onselect();
  }

  #makeTiles(total) {
    const tiles = this.faces.slice(this.#tiles.length, total).map((face) => this.#tile(face));
    this.element.append(...tiles);
    this.#tiles.push(...tiles);
    this.#watcher.disconnect();
    if (this.#tiles.length < this.faces.length) this.#watcher.observe(this.#tiles.at(-1));
  }

  #tile(face) {
    const open = (event) => {
      event.stopPropagation();
      this.onopen(face);
    };
    const onclick = (event) => {
      const index = this.faces.indexOf(face);
      if (event.shiftKey) this.#goTo(index, true);
      else this.toggle(index);
    };
    return h(
      "div.face",
      { role: "option", "aria-selected": "false", "data-face": face, "data-note": this.#notes[face], onclick, ondblclick: open },
      this.content(face),
      h("button.open", { tabindex: -1, "aria-label": "Play the clip", onclick: open }, "▶"),
    );
  }
}
