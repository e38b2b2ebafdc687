// A file's text while it is being typed over. It is saved as it goes, and never over an edit made elsewhere.

import { h } from "workbench/dom.js";
import { edit, isEditing } from "workbench/going.js";
import { atPauses, box, quietButton } from "workbench/parts/inputs.js";
import { redraw, state } from "workbench/state.js";

/** `saved` is what the file held when this page last read or wrote it. */
let draft = { name: "", text: "", saved: "", isSent: true };
/** @type {unknown} */
let seen;

/** What has been typed stands until Python has told of the file afresh. @param {string} name @param {string} text */
export function textOf(name, text) {
  const isFresh = state.editor !== seen && draft.isSent && !isEditing();
  seen = state.editor;
  if (draft.name !== name || (isFresh && text.trimEnd() !== draft.text.trimEnd()))
    draft = { name, text, saved: text, isSent: true };
  return draft.text;
}

/** @param {string} text */
export function retype(text, own = draft) {
  Object.assign(own, { text, isSent: true });
  edit("retype", () => ({ name: own.name, text, was: own.saved }), {
    thing: own.name,
    onDone: () => (own.saved = text),
  });
}

/** @param {string} name @param {string} saved */
export function textArea(name, saved) {
  const value = textOf(name, saved);
  const own = draft;
  const { oninput, onchange } = atPauses((text) => retype(text, own));
  /** @type {Props["oninput"]} */
  const typing = (event) => {
    Object.assign(own, { text: event.target.value, isSent: false });
    oninput?.(event);
    redraw();
  };
  return h("textarea.mono", {
    key: name,
    rows: Math.min(value.split("\n").length + 2, 30),
    value,
    spellcheck: "false",
    "aria-label": "The whole text",
    oninput: typing,
    onchange,
  });
}

/** A file's name to type over, and the way to remove it. @param {string} name @param {string} title */
export const nameplate = (name, title) => [
  box(title, (typed) => typed.trim() && edit("rename", { name, title: typed }), {
    key: name,
    class: "title grow",
    "aria-label": "Name",
  }),
  quietButton("Remove", () => edit("remove", { name }), { "aria-label": `Remove ${title}` }),
];
