// A host or a decker: its lines, each marked, beside the card that was understood.

import { h } from "workbench/dom.js";
import { edit, show } from "workbench/going.js";
import { box, button, fault, fold, liveBox, menu, refusal, removeButton, replaced } from "workbench/parts/inputs.js";
import { ONE, pasteBox } from "workbench/parts/paste.js";
import { state, type } from "workbench/state.js";
import { nameplate, retype, textArea, textOf } from "workbench/views/text.js";

/** @type {Record<string, string>} */
const MARKS = { read: "✓ read", skipped: "– skipped", "in doubt": "? in doubt" };

/** @param {Sheet} own */
export function sheets(own) {
  const { kind, name } = own;
  const shelf = own.shelf.map((each) =>
    button(each.title, () => show(state.address.with("file", each.name)), {
      key: each.name,
      class: !each.is_file && "preset",
      "aria-pressed": each.name === name,
    }),
  );
  const uses = [
    own.in_use
      ? h("span.tag", null, "in your question")
      : button(`Use this ${ONE[kind]}`, () => edit("use", { kind, name }), { class: "main" }),
    own.can_link &&
      button(kind === "hosts" ? "Link it behind the others" : "Add to the team", () =>
        edit("use", { kind, name, linked: true }),
      ),
    button(own.is_file && own.lines ? "Make a copy" : "Edit a copy", () => edit("copy", { kind, name })),
  ];
  return [
    h(
      "section.card",
      { key: "new" },
      h("h2", null, `Bring a ${ONE[kind]}`),
      pasteBox(kind, `paste-${kind}`),
      rolling(own.rolls),
    ),
    h("div.row.shelf", { role: "group", "aria-label": `Your ${kind}, and the presets` }, shelf),
    h(
      "div.pair",
      null,
      own.text !== undefined &&
        h(
          "section.card",
          { key: "text", "aria-label": "As you wrote it" },
          h("h2", null, "As you wrote it"),
          lines(own, own.text),
          fold("whole text", "Edit the whole text", () => textArea(name, String(own.text))),
        ),
      h(
        "section.card",
        { key: "card", "aria-label": "As simcore reads it" },
        h("div.row", null, own.is_file ? nameplate(name, own.title) : h("h2", null, own.title)),
        h("p.row", null, uses),
        fault(own.fault),
        card(own),
      ),
    ),
  ];
}

/** @param {Record<string, string[]>} ways */
function rolling(ways) {
  const wanted = Object.fromEntries(
    Object.entries(ways).map(([way, words]) => [
      way,
      words.find((each) => each === state.typed[way]) ?? words[Math.floor(words.length / 2)],
    ]),
  );
  const menus = Object.entries(ways).map(([way, words]) =>
    menu(
      words.map((value) => ({ value, label: value })),
      wanted[way],
      (picked) => type(way, picked),
      { "aria-label": way === "color" ? "Colour" : "Difficulty" },
    ),
  );
  return (
    menus.length > 0 && [
      h("hr"),
      h(
        "div.row",
        null,
        button("Roll a host", () => edit("roll", { wanted })),
        menus,
      ),
    ]
  );
}

/** @param {Sheet} own @param {string} saved */
function lines(own, saved) {
  const every = textOf(own.name, saved).split("\n");
  const rows = (own.lines ?? []).map(({ number, status, reason }) => {
    const text = every[number - 1] ?? "";
    const change = (/** @type {string} */ now) => retype(replaced(every, number - 1, now).join("\n"));
    const isDoubt = status === "in doubt";
    return h(
      "li",
      { key: number, class: isDoubt ? "doubt" : status },
      h("span.mark", null, MARKS[status]),
      box(text, change, { class: "mono", "aria-label": `Line ${number}, ${status}`, "aria-invalid": isDoubt }),
      reason && h("small", null, reason),
      isDoubt &&
        h(
          "div.row",
          null,
          button("Skip this line", () => change(`# ${text}`)),
          h("small", null, "or mend it above, and press Enter."),
        ),
    );
  });
  return h("ol.lines", null, rows);
}

/** @param {Sheet} own */
function card(own) {
  if (!own.card) return null;
  const { groups, sheaf, notes } = own.card;
  const stat = (/** @type {string[]} */ [label, value]) =>
    h("div", null, h("dt", null, label), h("dd", null, value || "Yes"));
  return [
    groups.map(({ title, stats }) => [h("h3", null, title), h("dl.stats", null, stats.map(stat))]),
    sheaf && steps(own, sheaf),
    notes.map((text) => h("p.note", null, text)),
  ];
}

/** @param {Sheet} own @param {Step[]} sheaf */
function steps({ name, is_file }, sheaf) {
  /** @param {number | null} was @param {string | null} tally */
  const change = (was, tally, events = "") => edit("change_step", { name, was, tally, events }, { at: `step ${was}` });
  const rows = sheaf.map(({ tally, events }) => [
    h(
      "div.row.tight",
      { key: tally },
      box(String(tally), (typed) => change(tally, typed, events), {
        class: "figure",
        disabled: !is_file,
        "aria-label": `Tally of the step at ${tally}`,
      }),
      box(events, (typed) => change(tally, String(tally), typed), {
        class: "grow",
        disabled: !is_file,
        "aria-label": `What happens at ${tally}`,
      }),
      is_file && removeButton(`the step at ${tally}`, () => change(tally, null)),
    ),
    refusal(`step ${tally}`),
  ]);
  const { tally = "", events = "" } = state.typed;
  /** @type {Props["onsubmit"]} */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await change(null, tally, events)) for (const each of ["tally", "events"]) type(each, "");
  };
  const another = h(
    "form.row.tight",
    { onsubmit },
    liveBox(tally, (text) => type("tally", text), {
      class: "figure",
      placeholder: "Tally",
      "aria-label": "Tally of a new step",
    }),
    liveBox(events, (text) => type("events", text), {
      class: "grow",
      placeholder: "Killer-6, Passive Alert",
      "aria-label": "What happens at a new step",
    }),
    h("button", null, "Add"),
  );
  return (
    (is_file || sheaf.length > 0) && [
      h("h3", null, "Security sheaf"),
      h("div.steps", null, rows, is_file && another, refusal("step null")),
    ]
  );
}
