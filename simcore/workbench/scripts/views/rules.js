// House rules: what can be changed, beside the rule text and whom it helps and hurts.

import { chart } from "workbench/charts/chart.js";
import { h } from "workbench/dom.js";
import { copy } from "workbench/files.js";
import { edit } from "workbench/going.js";
import { blocks } from "workbench/parts/blocks.js";
import { smallPrint, tools } from "workbench/parts/card.js";
import { control } from "workbench/parts/control.js";
import { found, groups } from "workbench/parts/form.js";
import { actionMenu, box, fault, fold, labelled, liveBox, quietButton, refusal } from "workbench/parts/inputs.js";
import { state, type } from "workbench/state.js";
import { paper } from "workbench/views/answers.js";
import { change, ownNames, replacements } from "workbench/views/formulas.js";
import { nameplate, textArea } from "workbench/views/text.js";
import { whens } from "workbench/views/whens.js";

/** @param {Rules} own */
export function rules(own) {
  const { name, base } = own;
  const isMarked =
    base &&
    ([...own.replaceable, ...own.whens].some((each) => each.is_faulty) ||
      own.entries.some((each) => each.key === own.fault?.setting));
  const about = name
    ? `It changes ${base ?? "another ruleset"}, and is saved as ${name}.`
    : "Your first change starts a ruleset of your own. The built-in one stays as it is.";
  return h(
    "div.pair",
    null,
    h(
      "div",
      null,
      h(
        "section.card",
        { key: "name" },
        h("div.row", null, name ? nameplate(name, own.title) : h("h2", null, `The ${own.title} rules`)),
        h("p.soft", null, about),
        fault(!isMarked && own.fault?.message),
        name && fold("whole ruleset", "Edit it as text", () => textArea(name, own.text ?? "")),
      ),
      base && [
        h("section.card", { key: "values" }, values(own)),
        h("section.card", { key: "formulas" }, replacements(own)),
        own.moments.length > 0 && h("section.card", { key: "whens" }, whens(own)),
        h("section.card", { key: "names" }, ownNames(own)),
      ],
    ),
    h("div.in-view", null, effect(), ruleText(own)),
  );
}

/** @param {Rules} own */
function values(own) {
  const search = state.typed["rule search"] ?? "";
  /** @param {string} place */
  const entry = (place) => (/** @type {Control} */ each) =>
    control(each, {
      id: `${place}-${each.key}`,
      change: (value) => change([each.key], value),
      explained: true,
      fault: own.fault?.setting === each.key ? own.fault.message : undefined,
    });
  const has = (/** @type {RuleTable} */ each) =>
    `${each.title} ${each.rows.map((row) => row.label)} ${each.columns}`.toLowerCase().includes(search.toLowerCase());
  const tables = own.tables.filter(has).map((each) =>
    fold(`table ${each.name}`, [each.title, each.given && h("span.tag", null, "changed")], () => table(each), {
      class: "group",
    }),
  );
  return [
    h("h2", null, "Rulings, numbers, dice and tables"),
    labelled(
      "Find a rule",
      "rule-search",
      liveBox(search, (text) => type("rule search", text), {
        id: "rule-search",
        type: "search",
        placeholder: "Search: ties, monitor, die…",
      }),
    ),
    search
      ? [found(own.entries, search, entry("rule")), tables]
      : [
          groups(own.entries, "rules", entry("rule")),
          fold("tables", "Tables", () => h("div", { style: "padding-left: 1rem" }, tables), { class: "group" }),
        ],
  ];
}

/** The longer side runs down. @param {RuleTable} own */
function table({ name, columns, rows, can_grow }) {
  const cells = rows.map((row) =>
    row.cells.map(({ place, value, given }, at) => {
      const letters = Math.max(2, ...rows.map((each) => each.cells[at].value.length));
      return h(
        "td",
        null,
        box(value, (text) => change(place, text), {
          class: given && "given",
          style: `--letters: ${letters}`,
          "aria-label": `${row.label} ${columns[at]}`.trim(),
        }),
      );
    }),
  );
  const labels = rows.map((row) => row.label);
  const [heads, names, body] =
    columns.length > rows.length
      ? [labels, columns, columns.map((_, at) => cells.map((row) => row[at]))]
      : [columns, labels, cells];
  const title = state.typed[`row of ${name}`] ?? "";
  const add = async (/** @type {string} */ like) =>
    (await edit("add_row", { table: name, like, title }, { at: `row of ${name}` })) && type(`row of ${name}`, "");
  return [
    h(
      "div.scroll",
      null,
      h(
        "table.grid",
        null,
        h(
          "thead",
          null,
          h(
            "tr",
            null,
            h("td"),
            heads.map((each) => h("th", null, each)),
          ),
        ),
        h(
          "tbody",
          null,
          body.map((row, at) => h("tr", { key: names[at] }, h("th", null, names[at]), row)),
        ),
      ),
    ),
    can_grow &&
      h(
        "p.row",
        null,
        liveBox(title, (text) => type(`row of ${name}`, text), {
          placeholder: "Name a new one",
          "aria-label": "Name a new one",
        }),
        actionMenu(
          "Add it as a copy of",
          rows.map((row) => ({ value: row.name, label: row.label })),
          add,
        ),
      ),
    refusal(`row of ${name}`),
  ];
}

function effect() {
  const card = state.cards.presets;
  const heading = h("h2", null, "Whom it helps and hurts");
  if (!card)
    return h(
      "section.card",
      { key: "none" },
      heading,
      h("p.soft", null, "Change a rule, and this shows what it does to every preset decker on every preset host."),
    );
  return paper(
    card,
    heading,
    h("p", null, card.text),
    card.chart && chart(card.chart, ""),
    fold("preset figures", "The figures", () => blocks(card.blocks)),
    smallPrint(card),
    tools(card),
  );
}

/** @param {Rules} own */
function ruleText({ changes }) {
  const told = changes
    .map((each) => [each.title, `Old rule: ${each.old}`, `New rule: ${each.new}`].join("\n"))
    .join("\n\n");
  const entries = changes.map((each) =>
    h(
      "div.change",
      null,
      h("h3", null, each.title),
      h("p", null, each.new),
      each.code && h("pre", null, each.code),
      each.old && h("p.soft", null, `Before: ${each.old}`),
      each.source && h("p.soft", null, `Source of the old rule: ${each.source}`),
    ),
  );
  return (
    changes.length > 0 &&
    h(
      "section.card",
      { key: "text", "aria-label": "The rule text" },
      h(
        "div.row.spread",
        null,
        h("h2", null, "The rule text"),
        quietButton("Copy", () => copy(told, "The rule text")),
      ),
      entries,
    )
  );
}
