// A clip playing with its sound, under the boxes of its faces.

import { about, address, get } from "./api.js";
import { $, fill, h } from "./dom.js";
import { title } from "./labels.js";

const INSIDE_FRAME = 0.002; // seconds, so that a time falls just inside its frame, whatever the browser rounds
const NEAR_TOP = 0.05; // of the picture's height: a name above such a box would be cut off

const clock = (seconds) => new Date(1000 * seconds).toISOString().slice(11, 19).replace(/^00:/, "");

export const partAt = (face, frame) => face.parts.findLast((part) => part.first_frame <= frame) ?? face.parts[0];
export const nameOf = ({ label, decided, tied = [] }) => `${title(label) ?? tied.join(" or ")}${decided ? "" : "?"}`;
export const clipAddress = (what) => address("/media/clip", about(what));

export class Screen {
  clip = null;
  chosen = null; // the face with the bright box
  proposal = null; // what that box reads, if not its own name
  #at = 0; // the frame on screen, counted from the clip's first
  #what;

  /** `onbox(face, event)` hears of clicks, `onframe()` of each frame, and `onready()` that the video has loaded or failed. */
  constructor(element, { onbox, onframe = () => {}, onready = () => {} }) {
    element.append($("#screen-template").content.cloneNode(true));
    Object.assign(this, { onbox, onframe, $: (selector) => element.querySelector(selector) });
    const video = (this.video = this.$("video"));
    const follow = (_, { mediaTime }) => {
      if (!video.paused && this.clip) this.#place(this.clip.times.findLastIndex((time) => time <= mediaTime + INSIDE_FRAME));
      video.requestVideoFrameCallback(follow);
    };
    video.requestVideoFrameCallback(follow);
    video.onloadeddata = () => {
      this.#say();
      onready();
    };
    video.onplay = video.onpause = () => fill(this.$(".play span"), video.paused ? "Play" : "Pause");
    video.onvolumechange = () => fill(this.$(".sound span"), video.muted ? "Sound off" : "Sound on");
    video.onerror = async () => {
      const answer = await fetch(video.src).then((response) => response.json()).catch(() => null);
      this.#say(answer?.detail ?? "This browser cannot play H.264 video, or the server has stopped.");
      onready();
    };
    this.$(".seek").oninput = (event) => this.hold(event.target.valueAsNumber - this.#at);
    this.$(".play").onclick = () => this.toggle();
    this.$(".sound").onclick = () => this.toggleSound();
  }

  get frame() {
    return this.clip.first_frame + this.#at;
  }

  get seconds() {
    return this.clip.times[this.#at];
  }

  get subject() {
    return this.clip?.faces.find(({ face }) => face === this.chosen);
  }

  get inView() {
    return this.clip.faces.filter((face) => face.first_frame <= this.frame && this.frame <= face.last_frame);
  }

  /** Play the stretch around `what.face`, or `what.clip`, from where the face comes in. False if that cannot be. */
  async open(what) {
    this.close();
    [this.#what, this.chosen] = [what, what.face];
    this.#say("Preparing the clip…");
    if (!(await this.refresh())) return false;
    this.$(".picture").style.setProperty("--aspect", this.clip.aspect);
    this.$(".seek").max = this.clip.times.length - 1;
    this.video.src = clipAddress(what);
    this.#seek((this.subject?.first_frame ?? 0) - this.clip.first_frame);
    this.#play();
    return true;
  }

  /** Take in the faces' and the captions' new names. */
  async refresh() {
    const what = this.#what;
    const clip = await get("/api/clip", about(what)).catch((error) => what === this.#what && this.#say(error.message));
    if (!clip || what !== this.#what) return false;
    this.clip = clip;
    const box = (face) => h("div.box", { "data-face": face.face, onclick: (event) => this.onbox(face, event) }, h("span"));
    fill(this.$(".boxes"), clip.faces.map(box));
    this.#place(this.#at);
    return true;
  }

  close() {
    this.clip = this.#what = null;
    this.video.removeAttribute("src");
    this.video.load();
    fill(this.$(".boxes"));
  }

  /** Make a face the chosen one, and with `reveal` go to it if it is not in view. */
  choose(face, reveal = false) {
    this.chosen = face;
    if (reveal && this.subject && !this.inView.includes(this.subject)) this.#seek(this.subject.first_frame - this.clip.first_frame);
    else if (this.clip) this.#place(this.#at);
  }

  /** Stop on the very frame whose boxes are showing, or some frames from it. */
  hold(step = 0) {
    this.video.pause();
    if (this.clip) this.#seek(this.#at + step);
  }

  toggle() {
    return this.video.paused ? this.#play() : this.hold();
  }

  toggleSound() {
    sessionStorage.setItem("muted", (this.video.muted = !this.video.muted));
  }

  async #play() {
    this.video.muted = sessionStorage.getItem("muted") === "true";
    try {
      await this.video.play();
    } catch (error) {
      // Browsers allow no sound before a page's first key or click. Any other refusal is `onerror`'s to report.
      if (error.name !== "NotAllowedError") return;
      this.video.muted = true;
      this.video.play().catch(() => {});
    }
  }

  #say(text) {
    fill(this.$(".clip-status"), text);
  }

  #seek(index) {
    this.#place(index);
    this.video.currentTime = this.seconds + INSIDE_FRAME;
  }

  #place(index) {
    this.#at = Math.max(0, Math.min(index, this.clip.times.length - 1));
    this.clip.faces.forEach((face, number) => {
      const [element, box] = [this.$(".boxes").children[number], face.boxes[this.frame - face.first_frame]];
      element.hidden = !box;
      if (!box) return;
      const [left, top, right, bottom] = box;
      const chosen = face.face === this.chosen;
      element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
      element.classList.toggle("chosen", chosen);
      element.classList.toggle("high", top < NEAR_TOP);
      element.firstChild.textContent = (chosen && this.proposal) || nameOf(partAt(face, this.frame));
    });
    this.$(".seek").value = this.#at;
    fill(this.$(".frame-number"), `${clock(this.clip.first_time + this.seconds)} · frame ${this.frame}`);
    this.onframe();
  }
}
