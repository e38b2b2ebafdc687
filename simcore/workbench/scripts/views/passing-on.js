// What the designer hands to others: a report, a handout, and the files themselves.

import { call } from "workbench/asking.js";
import { h } from "workbench/dom.js";
import { download, save } from "workbench/files.js";
import { edit, set, show } from "workbench/going.js";
import { link } from "workbench/parts/blocks.js";
import { atPauses, box, button, fault, fold, labelled, quietButton, removeButton } from "workbench/parts/inputs.js";
import { filePicker } from "workbench/parts/paste.js";
import { say, state } from "workbench/state.js";

/** @param {string} value @param {(text: string) => unknown} change @param {Props} props */
const prose = (value, change, props) => h("textarea", { rows: 2, value, ...atPauses(change), ...props });

/** @param {Collected} own */
export function report(own) {
  const { name } = own;
  if (!name)
    return h(
      "section.card",
      null,
      h("h2", null, "Your report is empty"),
      h("p", null, "Press “Add to report” under any answer or chart, and it is collected here."),
    );
  /** @param {number | null} section @param {string} part */
  const reword = (section, part) => (/** @type {string} */ text) =>
    edit("reword_report", { name, section, part, text }, { thing: `${section} ${part}` });
  const sections = own.sections.map((each, section) => {
    const move = (/** @type {number | null} */ to) => () => edit("move_section", { name, section, to });
    const [heading, number] = [reword(section, "title"), section + 1];
    return h(
      "div.rule",
      { key: section },
      h(
        "div.row.tight",
        null,
        box(each.title, heading, { class: "grow", "aria-label": `Heading ${number}`, ...atPauses(heading) }),
        quietButton("↑", move(section - 1), { disabled: !section, "aria-label": `Move section ${number} up` }),
        quietButton("↓", move(number), {
          disabled: number === own.sections.length,
          "aria-label": `Move section ${number} down`,
        }),
        removeButton(`section ${number}`, move(null)),
      ),
      prose(each.text, reword(section, "text"), {
        placeholder: "What you want to say about it",
        "aria-label": `Words of section ${number}`,
      }),
      each.address && h("p", null, link(each.address, each.asks)),
    );
  });
  const isBuilding = state.open.has("build_report");
  const build = state.pipe.copy
    ? h(
        "p.note.loud",
        null,
        "A report is typeset by the installed simcore. Download your files under Files and send them to someone who has it, or save a copy of this page with your work in it.",
      )
    : button(
        isBuilding ? "Playing every section…" : "Build and download the report",
        () => download("build_report", { name }),
        { class: "main", disabled: isBuilding || !sections.length },
      );
  return [
    own.shelf.length > 1 &&
      h(
        "div.row.shelf",
        null,
        own.shelf.map((each) =>
          button(each.title, () => show(state.address.with("file", each.name)), { "aria-pressed": each.name === name }),
        ),
      ),
    h(
      "section.card",
      { key: name },
      labelled(
        "Title",
        "report-title",
        box(own.title, reword(null, "title"), {
          id: "report-title",
          class: "title",
          ...atPauses(reword(null, "title")),
        }),
      ),
      labelled("Opening words", "report-text", prose(own.text, reword(null, "text"), { id: "report-text" })),
      sections,
      build,
    ),
  ];
}

export function handout() {
  const card = state.cards.handout;
  const html = state.work === "done" && !state.fault && card?.html;
  const print = () => document.querySelector("iframe")?.contentWindow?.print();
  const title = (/** @type {string} */ text) => set("title", text);
  return h(
    "section.card",
    null,
    h("p.soft", null, "One page for the GM: the hosts, the odds, the rules, and how to make it easier or harder."),
    labelled(
      "Title",
      "handout-title",
      box(state.address.last("title"), title, { id: "handout-title", placeholder: "The name of your adventure" }),
    ),
    labelled(
      "Your own words",
      "handout-text",
      h("textarea", {
        id: "handout-text",
        rows: 3,
        value: state.address.last("text"),
        onchange: (event) => set("text", event.target.value),
      }),
    ),
    h(
      "p.row",
      null,
      button("Print", print, { class: "main", disabled: !html }),
      button("Download", () => save("handout.html", new Blob([String(html)])), { disabled: !html }),
    ),
    fault(card?.error),
    card?.html &&
      h("iframe.handout.of-answer", {
        title: "The handout",
        sandbox: "allow-same-origin allow-modals",
        srcdoc: card.html,
      }),
  );
}

/** @param {Files} own */
export function files(own) {
  const { copy, licences } = state.pipe;
  const rows = own.files.map((each) =>
    h(
      "tr",
      { key: each.name },
      h("th", null, each.title),
      h("td", null, each.kind),
      h("td", null, h("code", null, each.name)),
    ),
  );
  const saveCopy = async () => {
    /** @type {{ files: Record<string, string>, left_out: Record<string, string> }} */
    const { files: kept, left_out } = await call("shareable");
    const missing = Object.keys(left_out).join(", ");
    if (copy) save("workbench.html", copy(kept));
    if (missing) say(`The copy is without what cannot be read yet: ${missing}.`);
  };
  const where = copy
    ? "Your work is kept in this browser, as you go."
    : "Your work is saved as you go, as plain files in the folder. Commands read the same files.";
  return h(
    "section.card",
    null,
    h("h2", null, "Your files"),
    h("p", null, where),
    rows.length > 0 && h("div.scroll", null, h("table", null, h("tbody", null, rows))),
    h(
      "p.row",
      null,
      copy && button("Save a copy of this page with my work", saveCopy, { class: "main" }),
      button("Download them all", () => download("export"), { disabled: !rows.length }),
      filePicker("Bring in files…"),
    ),
    h(
      "p.soft",
      null,
      copy
        ? "A copy of the page holds your hosts, deckers, rules and questions, without any remarks or prose in them."
        : "To send all of this as one page that needs nothing installed, run “simcore publish” in the folder.",
    ),
    licences &&
      fold("licences", "Other people's software in this page", () => h("pre.transcript", { tabindex: 0 }, licences())),
  );
}
