// Changes to the question and to the folder, and undoing either.

import { Address } from "workbench/address.js";
import { ask, call, cancel } from "workbench/asking.js";
import { redraw, say, state, view } from "workbench/state.js";

/** Changes to one thing that follow each other this closely are undone together. */
const TOGETHER_MS = 1500;
const MOST_STEPS = 200;

/** @typedef {{ address: string, changes: Change[], thing?: string, when?: number }} Past */
/** @type {{ undo: Past[], redo: Past[] }} */
export const steps = { undo: [], redo: [] };
/** @type {Record<string, string[][]>} The options that each view had when it was left. */
const left = {};
let edits = Promise.resolve(true);
let waitingEdits = 0;

export const isEditing = () => waitingEdits > 0;

/** @param {Address} address @param {{ start?: boolean }} [how] With `start`, even a long search starts at once. */
export function show(address, { start = false } = {}) {
  const isElsewhere = address.view !== state.address.view || address.scenario !== state.address.scenario;
  if (isElsewhere) {
    cancel();
    const { answer } = state.cards;
    const isAlike = view()?.shows_odds && state.views.some((each) => each.name === address.view && each.shows_odds);
    Object.assign(state, { cards: answer && isAlike ? { answer } : {}, fault: null });
    if (address.view !== state.address.view) {
      state.editor = null;
      scrollTo(0, 0);
    }
  }
  state.address = address;
  if (state.pipe.place) state.pipe.place.write(String(address));
  else writeAddress(isElsewhere);
  if (!waitingEdits) ask(Boolean(view()?.waits) && !start);
  redraw();
}

/** Browsers refuse a flood of changes to the address, as from a drag. */
const ADDRESS_MS = 300;
let writing = 0;

/** @param {boolean} isElsewhere Only another view or job is a step in the browser's history. */
function writeAddress(isElsewhere) {
  const isKnown = location.hash && String(Address.of(location.hash)) === String(state.address);
  if (isKnown || (writing && !isElsewhere)) return;
  history[isElsewhere && location.hash ? "pushState" : "replaceState"](null, "", String(state.address));
  writing ||= setTimeout(() => {
    writing = 0;
    writeAddress(false);
  }, ADDRESS_MS);
}

/** @param {Change[]} changes @param {string} [thing] */
function note(changes, thing) {
  const last = steps.undo.at(-1);
  const when = Date.now();
  if (thing && last?.thing === thing && when - (last.when ?? 0) < TOGETHER_MS)
    Object.assign(last, { when, changes: [...last.changes, ...changes] });
  else steps.undo = [...steps.undo.slice(-MOST_STEPS), { address: String(state.address), changes, thing, when }];
  steps.redo = [];
  say(""); // Its Undo would now take back something else.
}

/** @param {Address | string} address @param {string} [thing] What is being changed. */
export function go(address, thing) {
  const next = typeof address === "string" ? Address.of(address) : address;
  if (String(next) === String(state.address)) return;
  note([], thing);
  show(next);
}

/** @param {string} key @param {string | string[] | null} value */
export const set = (key, value) => go(state.address.with(key, value), key);

/** Each view comes back with the options that it had. @param {string} name */
export async function openView(name) {
  const { address } = state;
  const own = [...(view()?.options.map((each) => each.key) ?? []), "file"];
  const kept = address.pairs.filter(([key]) => !own.includes(key));
  left[`${address.view} ${address.scenario}`] = address.pairs.filter(([key]) => own.includes(key));
  const before = left[`${name} ${address.scenario}`] ?? [];
  const hasOptions = state.views.some((each) => each.name === name && each.options.length);
  if (before.length || !hasOptions) show(new Address(name, address.scenario, [...kept, ...before]));
  else await edit("open_view", { view: name }, { undoable: false });
}

/**
 * Has Python change something. Edits keep their order, and a refusal is shown `at` a control, if one is named.
 * @param {string} op @param {object | (() => object)} given A function is called when the edit's turn comes.
 * @param {{ at?: string, thing?: string, undoable?: boolean, onDone?: (edit: Edit) => void }} [how]
 */
export function edit(op, given, { at = "", thing, undoable = true, onDone } = {}) {
  cancel();
  waitingEdits += 1;
  state.work = "waiting";
  redraw();
  edits = edits.then(async () => {
    let { address } = state;
    try {
      const asked = String(address);
      /** @type {Edit} */
      const done = await call(op, typeof given === "function" ? given() : given);
      const moves = done.address && done.address !== asked;
      address = moves ? Address.of(String(done.address)) : state.address;
      if (undoable && (done.changes.length || String(address) !== String(state.address))) note(done.changes, thing);
      state.refused = { at: "", message: "" };
      onDone?.(done);
      if (done.said) say(done.said, true);
      return true;
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (at) state.refused = { at, message };
      else say(message);
      return false;
    } finally {
      waitingEdits -= 1;
      show(address);
    }
  });
  return edits;
}

/** @param {"undo" | "redo"} way */
export async function turnBack(way) {
  await edits;
  const step = steps[way].pop();
  if (!step) return;
  const address = String(state.address);
  /** @param {Edit} done */
  const onDone = ({ changes }) => steps[way === "undo" ? "redo" : "undo"].push({ address, changes });
  say("");
  await edit("undo", { changes: step.changes, address: step.address }, { undoable: false, onDone });
}
