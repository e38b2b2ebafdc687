// Rules that are replaced by formulas, with the names that each can use at hand, and the designer's own numbers.

import { h } from "workbench/dom.js";
import { edit } from "workbench/going.js";
import {
  actionMenu,
  atPauses,
  box,
  button,
  fault,
  fold,
  liveBox,
  quietButton,
  removeButton,
} from "workbench/parts/inputs.js";
import { state, type } from "workbench/state.js";

/** Nothing takes the entry out. @param {(string | number)[]} place @param {unknown} value */
export const change = (place, value) => edit("change_rules", { edits: [{ place, value }] }, { thing: place.join(" ") });

/** @param {Rules} own @param {boolean | undefined} isFaulty */
export const formulaFault = (own, isFaulty) => isFaulty && own.fault && h("div.mono", null, fault(own.fault.message));

/** @param {Rules} own */
export function replacements(own) {
  const free = own.replaceable.filter((each) => each.formula === null);
  const start = (/** @type {string} */ name) =>
    change(["replace", name], free.find((each) => each.name === name)?.at_first);
  return [
    h("h2", null, "Work a rule out differently"),
    own.replaceable.filter((each) => each.formula !== null).map((each) => replacement(own, each)),
    actionMenu(
      "Pick a rule to replace",
      free.map((each) => ({ value: each.name, label: each.title })),
      start,
    ),
  ];
}

/** @param {Rules} own @param {Replaceable} rule */
function replacement(own, rule) {
  const id = `formula-${rule.name}`;
  const write = (/** @type {string} */ formula) => change(["replace", rule.name], formula.trim() || "usual");
  /** @param {string} text */
  const insert = (text) => {
    const field = /** @type {Field} */ (document.getElementById(id));
    const [from, to] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
    field.focus();
    field.setRangeText(`${/\w$/.test(field.value.slice(0, from)) ? " " : ""}${text}`, from, to, "end");
    write(field.value);
  };
  /** @param {string} name @param {string} phrase */
  const chip = (name, phrase) =>
    quietButton([h("code", null, name), ` ${phrase}`], () => insert(name), {
      key: name,
      title: "Put it in the formula",
    });
  const names = [...rule.names, ...own.own_names].map(({ name, phrase, words }) =>
    chip(name, words.length ? `${phrase} (${words.join(", ")})` : phrase),
  );
  return h(
    "div.rule",
    { key: rule.name },
    h(
      "div.row.spread",
      null,
      h("b", null, rule.title),
      removeButton(`the formula for ${rule.title}`, () => change(["replace", rule.name], null)),
    ),
    h("p.soft", null, `As it stands: ${rule.old}`),
    h(
      "div",
      null,
      h("label", { for: id }, `${rule.gives}…`),
      box(rule.formula ?? "", write, { id, class: "mono formula", "aria-invalid": rule.is_faulty, ...atPauses(write) }),
    ),
    formulaFault(own, rule.is_faulty),
    h("div.row.names", null, names),
    fold(`functions ${rule.name}`, "What else a formula can say", () =>
      h(
        "div.row.names",
        null,
        Object.entries(own.functions).map(([name, phrase]) => chip(name, phrase)),
      ),
    ),
  );
}

/** @param {Rules} own */
export function ownNames(own) {
  const name = state.typed["own name"] ?? "";
  const add = (/** @type {string} */ kind) => async () =>
    (await change([kind, name.trim()], "1")) && type("own name", "");
  return [
    h("h2", null, "Numbers and counters of your own"),
    h(
      "p.soft",
      null,
      "Your formulas can use both. A number can be charted and tuned like any other, and a counter starts each run at 0.",
    ),
    own.own.map((each) =>
      h(
        "p.row.rule",
        { key: each.name },
        h("code.grow", null, each.name),
        box(each.value, (text) => change(["own", each.name], text), { class: "figure", "aria-label": each.name }),
        removeButton(each.name, () => change(["own", each.name], null)),
      ),
    ),
    own.counters.map((each) =>
      h(
        "p.row.rule",
        { key: each },
        h("code.grow", null, each),
        h("small", null, "a counter"),
        removeButton(each, () => change(["counters", each], null)),
      ),
    ),
    h(
      "div.row",
      null,
      liveBox(name, (text) => type("own name", text), {
        class: "grow",
        placeholder: "A name, such as decay",
        "aria-label": "A name of your own",
      }),
      button("Add a number", add("own"), { disabled: !name.trim() }),
      button("Add a counter", add("counters"), { disabled: !name.trim() }),
    ),
  ];
}
