// The whole page: its headings, the question at the side, the answer's sentence, and the view.

import { ask, bestSoFar, stop } from "workbench/asking.js";
import { h } from "workbench/dom.js";
import { openView, steps, turnBack } from "workbench/going.js";
import { blocks, isLoud } from "workbench/parts/blocks.js";
import { form } from "workbench/parts/form.js";
import { button, fault, quietButton } from "workbench/parts/inputs.js";
import { options } from "workbench/parts/options.js";
import { state, toggle, view } from "workbench/state.js";
import { answer, odds, replay } from "workbench/views/answers.js";
import { files, handout, report } from "workbench/views/passing-on.js";
import { rules } from "workbench/views/rules.js";
import { rulings } from "workbench/views/rulings.js";
import { sheets } from "workbench/views/sheets.js";

/** @type {Record<string, () => Child>} Any other analysis is drawn from its blocks and its chart. */
const ANSWERS = { odds, replay, rulings };
/** @type {Record<string, (editor: never) => Child>} */
const EDITORS = { hosts: sheets, deckers: sheets, rules, report, files, handout };

export function desk() {
  const [shown, name] = [view(), state.address.view];
  const isStale = Boolean(state.fault || state.best) || (state.work === "held" && Boolean(state.cards.answer));
  const content =
    name in EDITORS
      ? (state.editor || name === "handout") && EDITORS[name](/** @type {never} */ (state.editor))
      : (ANSWERS[name] ?? answer)();
  const isOpen = state.open.has("form");
  return [
    button("Skip to the answer", () => document.querySelector("main")?.focus(), { class: "skip" }),
    bar(),
    h(
      "div.desk",
      { class: [isStale && "out-of-date", state.work === "waiting" && "waiting"].filter(Boolean).join(" ") },
      h("div.head", null, tabs(), headline(isStale, name in EDITORS)),
      h(
        "aside",
        { class: isOpen && "open" },
        button(isOpen ? "Hide the question ▴" : "Change the question ▾", () => toggle("form"), {
          class: "opener",
          "aria-expanded": isOpen,
        }),
        state.form && form(state.form),
      ),
      h(
        "main",
        { key: name, tabindex: -1 },
        shown && state.form && (shown.options.length > 0 || shown.waits) && options(shown, state.form),
        content || null,
      ),
    ),
    h(
      "div.said",
      { "aria-live": "polite" },
      state.said.text && [
        state.said.text,
        state.said.canUndo && quietButton("Undo", () => turnBack("undo"), { "aria-label": "Take that back" }),
      ],
    ),
  ];
}

function bar() {
  const headings = [...new Set(state.views.map((each) => each.heading))].map((heading) => {
    const first = state.views.filter((each) => each.heading === heading)[0];
    return button(heading, () => openView(first.name), { "aria-current": view()?.heading === heading });
  });
  const undoing = [
    quietButton("↶ Undo", () => turnBack("undo"), { disabled: !steps.undo.length, "aria-label": "Undo" }),
    quietButton("Redo ↷", () => turnBack("redo"), { disabled: !steps.redo.length, "aria-label": "Redo" }),
  ];
  return h(
    "header.bar",
    null,
    h("h1", null, "simcore"),
    h("nav", { "aria-label": "What to do" }, headings),
    h("div", null, undoing),
  );
}

function tabs() {
  const siblings = state.views.filter((each) => each.heading === view()?.heading);
  const tab = (/** @type {View} */ each) =>
    button(each.title, () => openView(each.name), { key: each.name, "aria-current": each === view() });
  return siblings.length > 1 && h("nav.tabs", { "aria-label": view()?.heading }, siblings.map(tab));
}

/** @param {boolean} isStale @param {boolean} isBrief */
function headline(isStale, isBrief) {
  const { work, fault: wrong } = state;
  const sentence = state.best ? "" : state.cards.answer?.text;
  const isBusy = work === "waiting" || work === "working";
  const instead = wrong
    ? "There is no answer yet."
    : work === "held"
      ? "Say what to aim for, and start the search."
      : work === "stopped"
        ? state.best
          ? `Unconfirmed, since the search was stopped: ${state.best}.`
          : "Stopped before there was an answer."
        : "Working it out…";
  return h(
    "section.headline",
    { class: [isStale && "stale", isBrief && "brief"].filter(Boolean).join(" "), "aria-label": "The answer" },
    h(
      "p.of-answer",
      { role: "status", "aria-busy": isBusy },
      sentence ? [isStale && "Out of date: ", sentence] : instead,
    ),
    fault(
      wrong &&
        (state.address.view === "rules" && wrong.setting === "rules"
          ? "Your rules have a mistake, which is marked below."
          : wrong.message),
    ),
    isBrief && !wrong && blocks(state.cards.answer?.blocks?.filter(isLoud)),
    h(
      "div.row",
      null,
      isBusy
        ? progress()
        : work === "stopped"
          ? [
              h("small", null, sentence && "Stopped early, so these figures are rough."),
              quietButton("Go on", () => ask()),
            ]
          : remark(),
    ),
  );
}

function remark() {
  const takesOne =
    state.form && state.form.rules.length > 1 && state.cards.answer?.question.split("rules=").length === 2;
  return takesOne && h("small", null, "This is for the first of your rulesets.");
}

function progress() {
  const [outer] = state.tasks;
  const told = (/** @type {Task} */ each) =>
    `${each.unit === "trials" ? "This step" : each.title}: ${each.done.toLocaleString("en")} of ${each.total.toLocaleString("en")} ${each.unit}`;
  const searching = outer && outer.unit !== "trials" && state.tasks.map(told).join(" · ");
  const inner = state.tasks.at(-1);
  return h(
    "div.row.progress",
    null,
    h("progress", { value: String(inner ? inner.done / (inner.total || 1) : 0), "aria-label": "Progress" }),
    quietButton("Stop", stop),
    h("small", null, state.notice || searching || (state.work === "working" ? "Sharpening…" : "Working…")),
    state.work === "waiting" && bestSoFar() && h("small", null, `Best so far: ${bestSoFar()}.`),
  );
}
