// All that the page knows. Whoever changes it calls `redraw`.

import { Address } from "workbench/address.js";

export const state = {
  pipe: /** @type {Pipe} */ ({}),
  views: /** @type {View[]} */ ([]),
  address: Address.of(""),

  form: /** @type {Form | null} */ (null),
  /** What the view has to edit. */
  editor: /** @type {unknown} */ (null),
  cards: /** @type {Record<string, Card>} */ ({}),
  fault: /** @type {Fault | null} */ (null),
  /** "waiting" until the question in the address has its first figures, and "held" until a search is started. */
  work: /** @type {"waiting" | "working" | "done" | "stopped" | "held"} */ ("waiting"),
  /** What a stopped search had found, in words, until its figures come. */
  best: "",
  tasks: /** @type {Task[]} */ ([]),
  notice: "",

  said: { text: "", canUndo: false },
  /** Why the last edit was refused, and at which control. */
  refused: { at: "", message: "" },
  /** What is unfolded, or has been typed and is no part of the question. */
  open: /** @type {Set<string>} */ (new Set()),
  typed: /** @type {Record<string, string>} */ ({}),
};

export const view = () => state.views.find((each) => each.name === state.address.view);

let draw = () => {};
let isDue = false;

/** @param {() => void} drawing */
export function drawWith(drawing) {
  draw = drawing;
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

/** @param {string} name @param {boolean} [isOpen] */
export function toggle(name, isOpen = !state.open.has(name)) {
  state.open[isOpen ? "add" : "delete"](name);
  redraw();
}

/** @param {string} name @param {string} text */
export function type(name, text) {
  state.typed[name] = text;
  redraw();
}

const SAID_MS = 7000;
let fading = 0;

/** @param {string} text */
export function say(text, canUndo = false) {
  state.said = { text, canUndo };
  clearTimeout(fading);
  if (text) fading = setTimeout(() => say(""), SAID_MS + 40 * text.length);
  redraw();
}
