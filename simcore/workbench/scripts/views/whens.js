// Rules that are added at a moment of the run: when, if, then, all from menus.

import { h } from "workbench/dom.js";
import { actionMenu, box, menu, removeButton, replaced } from "workbench/parts/inputs.js";
import { change, formulaFault } from "workbench/views/formulas.js";

/** @param {Record<string, string>} words */
const choices = (words) => Object.entries(words).map(([value, label]) => ({ value, label }));
/** @param {FormulaName[]} names */
const phrases = (names) => names.map((each) => ({ value: each.name, label: each.phrase }));

/** @param {Rules} own @param {string} moment */
const namesAt = (own, moment) => [
  ...(own.moments.find((each) => each.value === moment)?.names ?? []),
  ...own.own_names,
];

/** @param {Rules} own */
export function whens(own) {
  /** @param {string} moment */
  const start = (moment) => {
    const [first] = namesAt(own, moment).filter((each) => each.settable);
    change(["when", own.whens.length], {
      moment,
      conditions: [],
      changes: [{ name: first.name, sign: "+", value: "1" }],
      say: "",
    });
  };
  return [
    h("h2", null, "Add a rule: when, if, then"),
    own.whens.map((each, at) => when(own, each, at)),
    actionMenu("Pick when a new rule applies", own.moments, start),
  ];
}

/** @param {Rules} own @param {When} rule @param {number} at */
function when(own, rule, at) {
  // The rule in hand changes at once, so that a second change builds on the first.
  const write = (/** @type {Partial<When>} */ parts) => change(["when", at], { ...Object.assign(rule, parts) });
  const names = namesAt(own, rule.moment);
  const unset = names.filter((each) => each.settable && !rule.changes.some((part) => part.name === each.name));
  const wordsOf = (/** @type {string} */ name) => names.find((each) => each.name === name)?.words ?? [];
  const condition = (/** @type {string} */ name) => ({
    name,
    sign: wordsOf(name).length ? "=" : ">=",
    value: wordsOf(name)[0] ?? "1",
  });

  const conditions = rule.conditions.map((part, place) => {
    const put = (/** @type {Clause[]} */ ...now) => write({ conditions: replaced(rule.conditions, place, ...now) });
    const words = wordsOf(part.name).map((value) => ({ value, label: value }));
    const compared = (/** @type {string} */ value) => put({ ...part, value });
    return row(
      place ? "and" : "If",
      part.name && menu(phrases(names), part.name, (name) => put(condition(name)), { "aria-label": "If what" }),
      part.name &&
        menu(choices(own.comparisons), part.sign, (sign) => put({ ...part, sign }), { "aria-label": "Comparison" }),
      words.length
        ? menu(words, part.value, compared, { "aria-label": "Compared with" })
        : box(part.value, compared, { class: "mono grow", "aria-label": "Compared with" }),
      removeButton("this condition", () => put()),
    );
  });
  const changes = rule.changes.map((part, place) => {
    const put = (/** @type {Clause[]} */ ...now) => write({ changes: replaced(rule.changes, place, ...now) });
    return row(
      place ? "and" : "Then",
      menu(
        phrases(names.filter((each) => each.name === part.name || unset.includes(each))),
        part.name,
        (name) => put({ ...part, name }),
        { "aria-label": "Then what" },
      ),
      menu(choices(own.ways), part.sign, (sign) => put({ ...part, sign }), { "aria-label": "How it changes" }),
      box(part.value, (value) => put({ ...part, value }), {
        class: "mono grow",
        "aria-label": "By how much",
        title: `A number, or a formula over: ${names.map((each) => each.name).join(", ")}`,
      }),
      rule.changes.length > 1 && removeButton("this change", () => put()),
    );
  });
  return h(
    "div.rule",
    { key: at, role: "group", "aria-label": `Added rule ${at + 1}` },
    row(
      "When",
      menu(own.moments, rule.moment, (moment) => write({ moment }), { class: "grow", "aria-label": "When" }),
      removeButton(`added rule ${at + 1}`, () => change(["when", at], null)),
    ),
    conditions,
    changes,
    row(
      "",
      actionMenu("Add a condition", phrases(names), (name) =>
        write({ conditions: [...rule.conditions, condition(name)] }),
      ),
      actionMenu("Add a change", phrases(unset), (name) =>
        write({ changes: [...rule.changes, { name, sign: "+", value: "1" }] }),
      ),
    ),
    row(
      "Say",
      box(rule.say, (say) => write({ say }), {
        class: "grow",
        placeholder: "What a replay says when it happens",
        "aria-label": "What a replay says",
      }),
    ),
    formulaFault(own, rule.is_faulty),
  );
}

/** @param {string} leadIn @param {...Child} content */
const row = (leadIn, ...content) =>
  h("div.clause", { key: leadIn }, h("span", null, leadIn), h("div.row", null, content));
