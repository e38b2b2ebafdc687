// The plain inputs that every form is made of.

import { h, instead } from "workbench/dom.js";
import { state, toggle } from "workbench/state.js";

/** @param {Child} label @param {() => unknown} onclick @param {Props} [props] */
export const button = (label, onclick, props) => h("button", { type: "button", onclick, ...props }, label);

/** @param {Child} label @param {() => unknown} onclick @param {Props} [props] */
export const quietButton = (label, onclick, props) => button(label, onclick, { class: "quiet", ...props });

/** @param {string} what @param {() => unknown} onclick */
export const removeButton = (what, onclick) =>
  quietButton("✕", onclick, { "aria-label": `Remove ${what}`, title: "Remove" });

/** A value that is none of the choices is shown as it is. @param {Choice[]} choices @param {string} value @param {(value: string) => unknown} pick @param {Props} [props] */
export function menu(choices, value, pick, props) {
  const every = choices.some((each) => each.value === value) ? choices : [{ value, label: value }, ...choices];
  /** @param {string | undefined} group */
  const options = (group) =>
    every
      .filter((each) => each.group === group)
      .map((each) => h("option", { key: each.value, value: each.value }, each.label));
  const groups = [...new Set(every.map((each) => each.group))].map((group) =>
    group ? h("optgroup", { key: group, label: group }, options(group)) : options(group),
  );
  return h("select", { value, onchange: (event) => pick(event.target.value), ...props }, groups);
}

/** A menu that does something, and then shows its prompt again. @param {string} prompt @param {Choice[]} choices @param {(value: string) => unknown} pick */
export function actionMenu(prompt, choices, pick) {
  /** @type {Props["onchange"]} */
  const onchange = ({ target }) => {
    const { value } = target;
    target.value = "";
    return value && pick(value);
  };
  return menu([{ value: "", label: `${prompt}…` }, ...choices], "", pick, {
    key: prompt,
    "aria-label": prompt,
    onchange,
  });
}

/** It tells of each keystroke. @param {string} value @param {(value: string) => unknown} change @param {Props} [props] */
export const liveBox = (value, change, props) =>
  h("input", {
    type: "text",
    spellcheck: "false",
    autocomplete: "off",
    value,
    oninput: (event) => change(event.target.value),
    ...props,
  });

/** It tells of its text on Enter, or on being left. @param {string} value @param {(value: string) => unknown} change @param {Props} [props] */
export const box = (value, change, props) =>
  liveBox(value, change, { oninput: undefined, onchange: (event) => change(event.target.value), ...props });

/** @type {WeakMap<Field, number>} */
const pauses = new WeakMap();
const PAUSE_MS = 450;

/** For a box that tells of its text whenever the typing pauses. @param {(value: string) => unknown} change @returns {Props} */
export function atPauses(change) {
  /** @param {Field} target */
  const tell = (target) => {
    clearTimeout(pauses.get(target));
    if (pauses.delete(target)) change(target.value);
  };
  return {
    oninput: ({ target }) => {
      clearTimeout(pauses.get(target));
      pauses.set(
        target,
        setTimeout(() => target.isConnected && tell(target), PAUSE_MS),
      );
    },
    onchange: ({ target }) => tell(target),
  };
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} change */
export const check = (label, checked, change) =>
  h(
    "label.check",
    null,
    h("input", { type: "checkbox", checked, onchange: (event) => change(event.target.checked) }),
    label,
  );

/** @param {string} label @param {string} id @param {...Child} content */
export const labelled = (label, id, ...content) =>
  h("div.control", { key: id }, h("div.name", null, h("label", { for: id }, label)), content);

/** Its content is made only while it is open. @param {string} name @param {Child} summary @param {() => Child} content @param {Props} [props] */
export function fold(name, summary, content, props) {
  const open = state.open.has(name);
  const onclick = instead(() => toggle(name));
  return h("details", { key: name, open, ...props }, h("summary", { onclick }, summary), open && content());
}

/** @param {string | null | undefined | false} message @param {string} [id] */
export const fault = (message, id) => message && h("p.fault", { id, role: "alert" }, message);

/** Why the last edit was refused, if it was made at this control. @param {string} at */
export const refusal = (at) => fault(state.refused.at === at && state.refused.message);

/** @template T @param {T[]} list @param {number} at @param {...T} instead */
export const replaced = (list, at, ...instead) => [...list.slice(0, at), ...instead, ...list.slice(at + 1)];
