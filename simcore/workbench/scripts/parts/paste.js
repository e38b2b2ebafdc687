// The box in which a host or a character is pasted, and the button for a file.

import { h, instead } from "workbench/dom.js";
import { bringIn } from "workbench/files.js";
import { edit } from "workbench/going.js";
import { button, refusal } from "workbench/parts/inputs.js";
import { state, toggle, type } from "workbench/state.js";

/** @type {Record<string, string>} */
export const ONE = { hosts: "host", deckers: "decker" };
/** @type {Record<string, string>} */
const HINTS = {
  hosts: "Paste a host from your notes, or type a stat line such as Orange-8/11/15/13/13/15",
  deckers: "Paste a character sheet, as plain text or as an export",
};

/** @param {string} label */
export function filePicker(label) {
  /** @type {Props["onchange"]} */
  const onchange = async ({ target }) => {
    await bringIn(target.files);
    target.value = "";
  };
  return h("label.button", null, label, h("input.unseen", { type: "file", multiple: true, onchange }));
}

/** @param {string} name */
export function openBox(name) {
  toggle(name);
  queueMicrotask(() => document.getElementById(name)?.focus());
}

/** A paste into the empty box is read at once, and typing on Enter. @param {string} kind @param {string} name It is open under this. */
export function pasteBox(kind, name) {
  const text = state.typed[name] ?? "";
  /** @param {string} given */
  const read = async (given) => {
    type(name, given);
    if (given.trim() && (await edit("paste", { kind, text: given }, { at: name }))) {
      type(name, "");
      toggle(name, false);
    }
  };
  const area = h("textarea.mono", {
    id: name,
    rows: Math.min(Math.max(text.split("\n").length, 3), 12),
    value: text,
    spellcheck: "false",
    placeholder: HINTS[kind],
    "aria-label": `Paste a ${ONE[kind]}`,
    oninput: ({ target, inputType }) =>
      inputType === "insertFromPaste" && !text ? read(target.value) : type(name, target.value),
    onkeydown: (event) => event.key === "Enter" && !event.shiftKey && instead(() => read(event.target.value))(event),
  });
  const tools = [
    text && button("Read it", () => read(text), { class: "main" }),
    filePicker("Open a file…"),
    text && h("small", null, "Shift+Enter starts a new line."),
  ];
  return h("div", { key: name }, area, refusal(name), h("div.row", null, tools));
}
