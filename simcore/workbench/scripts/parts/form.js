// The question: the job, the rules, the few controls that matter, and a search for all the rest.

import { h } from "workbench/dom.js";
import { edit, go, openView, set } from "workbench/going.js";
import { control } from "workbench/parts/control.js";
import {
  actionMenu,
  box,
  button,
  check,
  fault,
  fold,
  labelled,
  liveBox,
  menu,
  quietButton,
  removeButton,
  replaced,
} from "workbench/parts/inputs.js";
import { ONE, openBox } from "workbench/parts/paste.js";
import { shelf } from "workbench/parts/shelf.js";
import { state, type, view } from "workbench/state.js";

const MOST_FOUND = 40;
const MOST_AXES = 2;
const TRIALS = [
  { value: "", label: "As usual" },
  { value: "10000", label: "Quick: 10,000 runs" },
  { value: "100000", label: "100,000 runs" },
  { value: "10000000", label: "Fine: 10 million runs" },
];
/** Those that were changed further down. They do not jump to the top while they are in use. */
const changedBelow = new Set();

/** @param {string} key */
const faultAt = (key) => state.form?.faults[key] ?? (state.fault?.setting === key ? state.fault.message : undefined);

/** @param {Form} own */
export function form(own) {
  const search = state.typed.search ?? "";
  if (!search && ![...state.open].some((name) => name.startsWith("group "))) changedBelow.clear();
  const first = own.controls.filter((each) => each.first && !changedBelow.has(each.key));
  const strays = Object.keys(own.faults).filter(
    (key) => !["rules", "scenario", ...own.controls.map((each) => each.key)].includes(key),
  );
  return h(
    "form",
    { "aria-label": "The question", onsubmit: (event) => event.preventDefault() },
    job(own),
    rules(own),
    first.map((each) => setting(each, "first")),
    strays.map((key) =>
      h(
        "div.control",
        { key },
        fault(own.faults[key]),
        button(`Leave out ${key}`, () => set(key, null)),
      ),
    ),
    own.can_choose && play(),
    h("hr"),
    labelled(
      "Every other setting and ruling",
      "search",
      liveBox(search, (text) => type("search", text), {
        id: "search",
        type: "search",
        placeholder: "Search: Sleaze, ties, alert…",
      }),
    ),
    search
      ? found(own.controls, search, (each) => setting(each, "more"))
      : [groups(own.controls, "group", (each) => setting(each, "more")), running()],
  );
}

/** @param {Form} own */
function job(own) {
  const pick = (/** @type {string} */ scenario) => edit("switch", { scenario, rules: own.rules });
  return labelled(
    "Job",
    "job",
    menu(own.scenarios, state.address.scenario, pick, { id: "job" }),
    fault(faultAt("scenario")),
    h("small", null, own.summary),
  );
}

/** @param {Form} own */
function rules(own) {
  const use = (/** @type {string[]} */ now) =>
    edit("switch", { scenario: state.address.scenario, rules: [...new Set(now)] });
  const rows = own.rules.map((each, at) =>
    h(
      "div.row.tight",
      null,
      menu(
        own.rulesets,
        each,
        (picked) => use(replaced(own.rules, at, picked)),
        at ? { class: "grow", "aria-label": `Rules beside them, ${at + 1}` } : { class: "grow", id: "rules" },
      ),
      own.rules.length > 1 && removeButton(`rules ${at + 1}`, () => use(replaced(own.rules, at))),
    ),
  );
  const others = own.rulesets.filter((each) => !own.rules.includes(each.value));
  const { beside } = own;
  const more =
    own.rules.length === 1 && beside ? check("Both eras side by side", false, () => use([...own.rules, beside])) : null;
  return labelled(
    "Rules",
    "rules",
    rows,
    fault(state.address.view !== "rules" && faultAt("rules")),
    more,
    !more &&
      others.length > 0 &&
      h(
        "div.row",
        null,
        actionMenu("Set beside them", others, (picked) => use([...own.rules, picked])),
      ),
  );
}

function play() {
  const isBest = state.address.last("play") === "best";
  const way = (/** @type {string} */ label, /** @type {boolean} */ best) =>
    button(label, () => set("play", best ? "best" : null), { "aria-pressed": isBest === best });
  return [
    h(
      "div.control",
      { key: "play", role: "group", "aria-label": "Play" },
      h("div.either", null, way("Ordinary play", false), way("Best play", true)),
    ),
    (isBest || view()?.always_aims) &&
      labelled(
        "Best at",
        "aim",
        box(state.address.last("aim"), (text) => set("aim", text), {
          id: "aim",
          placeholder: "The usual aim, or your own: success - 3 * dead",
        }),
        fault(faultAt("aim")),
      ),
  ];
}

function running() {
  return fold(
    "running",
    "Precision",
    () => [
      labelled(
        "Runs to play",
        "trials",
        menu(TRIALS, state.address.last("trials"), (picked) => set("trials", picked), { id: "trials" }),
        fault(faultAt("trials")),
      ),
      labelled(
        "Seed",
        "seed",
        box(state.address.last("seed"), (text) => set("seed", text), {
          id: "seed",
          placeholder: "The same seed gives the same answer",
        }),
        fault(faultAt("seed")),
      ),
    ],
    { class: "group" },
  );
}

/** Those with every word of a search, the ones that have them in their names first. @param {Control[]} controls @param {string} search @param {(own: Control) => Child} draw */
export function found(controls, search, draw) {
  const words = search.toLowerCase().split(/\s+/);
  const has = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
  const rank = (/** @type {Control} */ each) => Number(!has(each.label)) + 2 * Number(each.group === "Tables");
  const matches = controls
    .filter((each) => has(`${each.label} ${each.group} ${each.help} ${each.key}`))
    .sort((one, other) => rank(one) - rank(other));
  const rest = matches.length - MOST_FOUND;
  return [
    matches.slice(0, MOST_FOUND).map(draw),
    h(
      "p.soft",
      null,
      !matches.length ? "Nothing has those words." : rest > 0 && `And ${rest} more. Add a word to narrow it down.`,
    ),
  ];
}

/** @param {Control[]} controls @param {string} prefix @param {(own: Control) => Child} draw */
export function groups(controls, prefix, draw) {
  return [...new Set(controls.map((each) => each.group))].map((title) => {
    const own = controls.filter((each) => each.group === title);
    const changed = own.filter((each) => each.given && each.kind !== "shelf").length;
    return fold(
      `${prefix} ${title}`,
      [title, changed > 0 && h("span.tag", null, `${changed} changed`)],
      () => own.map(draw),
      { class: "group" },
    );
  });
}

/** The address is ahead of the form while a change is on its way. @param {Control} told @param {"first" | "more"} place */
function setting(told, place) {
  const given = state.address.every(told.key).join(",");
  const isShelf = told.kind === "shelf";
  const own = { ...told, value: given || told.value, given: Boolean(given) && !isShelf };
  const id = `${place}-${own.key}`;
  /** @param {string | null} value */
  const change = (value) => {
    if (place === "more" && !told.first) changedBelow.add(own.key);
    set(own.key, value);
  };
  const canBeAxis =
    own.can_be_axis &&
    !["text", "list"].includes(own.kind) &&
    (!own.idle || state.address.every("across").includes(own.key));
  const tools = [
    isShelf &&
      quietButton("Paste", () => openBox(`paste-${id}`), {
        "aria-label": `Paste your own ${ONE[String(own.shelf)]}`,
        "aria-expanded": state.open.has(`paste-${id}`),
      }),
    canBeAxis && axisButton(own),
  ];
  return control(own, {
    id,
    change,
    tools,
    fault: faultAt(own.key),
    explained: place === "more",
    input: isShelf ? shelf(told, own.value, id) : undefined,
  });
}

/** @param {Control} own */
function axisButton(own) {
  const axes = state.address.every("across");
  const isAxis = axes.includes(own.key);
  const toggled = isAxis ? axes.filter((each) => each !== own.key) : [...axes, own.key].slice(-MOST_AXES);
  const onclick = async () => {
    if (state.address.view !== "odds") await openView("odds");
    go(state.address.with("across", toggled));
  };
  return quietButton("Chart", onclick, {
    "aria-pressed": isAxis,
    "aria-label": `Chart across ${own.label}`,
    title: "Make this an axis of the chart",
  });
}
