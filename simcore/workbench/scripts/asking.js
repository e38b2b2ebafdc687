// Keeps the answer in step with the address. A newer question cancels the older.

import { redraw, state } from "workbench/state.js";

/** During a drag, a question has so long to show its first figures before the next one cancels it. */
const GRACE_MS = 250;

let current = new AbortController();
let graceEnds = 0;
let next = 0;
/** @type {(() => void)[]} */
const whenAnswered = [];

/** @param {() => void} listener Is called when a question has its first figures. */
export const onAnswer = (listener) => whenAnswered.push(listener);

/** One request and its result. @template T @param {string} op @param {object} [given] @returns {Promise<T>} */
export async function call(op, given = {}) {
  /** @type {Reply} */
  let last = {};
  await state.pipe.send({ op, address: String(state.address), ...given }, (reply) => (last = reply));
  if (last.error || !("done" in last)) throw new Error(last.error?.message ?? "That was cut short. Try again.");
  return /** @type {T} */ (last.done);
}

export function cancel() {
  clearTimeout(next);
  next = graceEnds = 0;
  current.abort();
}

/** A search that has found something is asked once more, for that. */
export function stop() {
  const best = state.work === "waiting" ? bestSoFar() : "";
  cancel();
  Object.assign(state, { work: "stopped", tasks: [], notice: "", best });
  if (best) send({ stopped: true });
  redraw();
}

export const bestSoFar = () => state.tasks.find((each) => each.best)?.best ?? "";

/** With `held`, it only fills the form, and a long search waits to be started. */
export function ask(held = false) {
  Object.assign(state, { work: held ? "held" : "waiting", best: "" });
  redraw();
  const wait = graceEnds - performance.now();
  if (wait > 0 && !held) next ||= setTimeout(send, wait);
  else send({ held });
}

async function send(how = {}) {
  cancel();
  current = new AbortController();
  const { signal } = current;
  graceEnds = performance.now() + GRACE_MS;
  Object.assign(state, { tasks: [], notice: "" });
  try {
    await state.pipe.send(
      { op: "ask", address: String(state.address), ...how },
      (reply) => signal.aborted || take(reply),
      signal,
    );
  } catch (error) {
    if (!signal.aborted) take({ error: { message: /** @type {Error} */ (error).message, setting: "" } });
  }
}

/** @param {Reply} reply */
function take({ progress, notice, form, editor, cards, card, error, ...rest }) {
  const isOver = error || "done" in rest;
  if (progress) state.tasks = progress;
  if (notice) state.notice = notice;
  if (form) state.form = form;
  if (editor) state.editor = editor;
  if (cards) state.cards = Object.fromEntries(Object.entries(state.cards).filter(([name]) => cards.includes(name)));
  if (card) Object.assign(state, { cards: { ...state.cards, [card.name]: card }, tasks: [], notice: "" });
  if (card || isOver) {
    graceEnds = 0;
    state.fault = error ?? null;
    if (next) return send();
    if (card) state.best = "";
    if (card && state.work === "waiting") for (const listener of whenAnswered) listener();
    if (!["held", "stopped"].includes(state.work)) state.work = isOver ? "done" : "working";
  }
  redraw();
}
