// An analysis's own options, such as its targets. Each kind of option has an input here, and no analysis is named.

import { ask, call } from "workbench/asking.js";
import { h } from "workbench/dom.js";
import { set } from "workbench/going.js";
import {
  actionMenu,
  box,
  button,
  check,
  fold,
  labelled,
  menu,
  removeButton,
  replaced,
} from "workbench/parts/inputs.js";
import { say, state } from "workbench/state.js";

const FIRST = 2;
const SIGNS = [
  { value: ">=", label: "at least" },
  { value: "<=", label: "at most" },
  { value: "=", label: "as near as can be to" },
];

/** @param {View} view @param {Form} form */
export function options(view, form) {
  const isOut = (/** @type {ViewOption} */ each) => state.address.last(each.key) || each.kind === "target";
  const first = view.options.filter((each) => view.options.length <= FIRST || isOut(each));
  const rest = view.options.filter((each) => !first.includes(each));
  const isHeld = ["held", "stopped"].includes(state.work) || state.fault;
  return h(
    "section.card",
    { key: "options", "aria-label": view.title },
    h(
      "div.options",
      null,
      first.map((each) => option(each, form)),
    ),
    rest.length > 0 &&
      fold(`options ${view.name}`, "More options", () =>
        h(
          "div.options",
          null,
          rest.map((each) => option(each, form)),
        ),
      ),
    view.waits &&
      h(
        "div.row",
        null,
        button("Start the search", () => ask(), { class: "main", disabled: !isHeld }),
        h("small", null, view.about),
      ),
  );
}

/** @param {ViewOption} own @param {Form} form */
function option(own, form) {
  const { key, kind, label } = own;
  const [id, values] = [`option-${key}`, state.address.every(key)];
  if (kind === "switch")
    return h(
      "div.control",
      { key },
      check(label, values.length > 0, (isOn) => set(key, isOn ? "true" : null)),
    );
  const settings = form.controls
    .filter((each) => each.can_be_axis && !each.idle)
    .map((each) => ({ value: each.key, label: each.label, group: each.group }));
  if (kind === "target" || kind === "values") {
    const rows = values.map((value, at) => {
      const change = (/** @type {string[]} */ ...now) => set(key, replaced(values, at, ...now));
      return h(
        "div.row",
        null,
        kind === "target" ? target(value, form, change) : valuesOf(value, settings, change),
        removeButton(`${label} ${at + 1}`, () => change()),
      );
    });
    const add =
      kind === "target"
        ? actionMenu("Add a target", form.metrics, (name) => set(key, [...values, firstTarget(form, name)]))
        : actionMenu("Add a setting", settings, (name) => toTry(name, (text) => set(key, [...values, text])));
    return labelled(label, id, rows, h("div.row", null, add));
  }
  const chances = form.metrics.filter((each) => each.is_chance);
  const conditions = [
    ...chances,
    ...chances
      .filter((each) => each.value === "success")
      .map((each) => ({ value: `not ${each.value}`, label: "The attempt fails" })),
  ];
  const choices = {
    metric: form.metrics,
    condition: conditions,
    ruleset: form.rulesets,
    setting: settings,
    menu: own.choices,
  }[kind];
  const value = values.join(",");
  const pick = (/** @type {string} */ picked) => set(key, picked);
  return labelled(
    label,
    id,
    choices
      ? menu([{ value: "", label: kind === "condition" ? "Anything happens" : "As usual" }, ...choices], value, pick, {
          id,
        })
      : box(value, pick, { id }),
  );
}

/** @param {Form} form @param {string} name */
const firstTarget = (form, name) => form.metrics.find((each) => each.value === name)?.target ?? name;

/** One that menus cannot hold stays as it was typed. @param {string} text @param {Form} form @param {(text: string) => unknown} change */
function target(text, form, change) {
  const [, metric, sign, number] = /^(.+?)(>=|<=|=)(-?[\d.,]+)%?$/.exec(text) ?? [];
  const known = form.metrics.find((each) => each.value === metric);
  if (!known || known.is_chance !== text.endsWith("%")) return box(text, change, { "aria-label": "Target" });
  const unit = known.is_chance ? "%" : "";
  return [
    menu(form.metrics, metric, (name) => change(firstTarget(form, name)), { "aria-label": "What to aim for" }),
    menu(SIGNS, sign, (picked) => change(`${metric}${picked}${number}${unit}`), { "aria-label": "Which way" }),
    box(number, (typed) => change(`${metric}${sign}${typed.replace("%", "").trim()}${unit}`), {
      class: "figure",
      "aria-label": "How much",
    }),
    unit,
  ];
}

/** @param {string} text @param {Choice[]} settings @param {(text: string) => unknown} change */
function valuesOf(text, settings, change) {
  const [name, ...rest] = text.split("=");
  return [
    menu(settings, name, (picked) => toTry(picked, change), { "aria-label": "Setting to change" }),
    box(rest.join("="), (typed) => change(typed ? `${name}=${typed}` : name), {
      "aria-label": "Values to try",
      title: "A list such as 4,6,8 or a range such as 4..12",
    }),
  ];
}

/** @param {string} setting @param {(text: string) => unknown} use */
const toTry = (setting, use) => call("values_to_try", { setting }).then(use, (error) => say(error.message));
