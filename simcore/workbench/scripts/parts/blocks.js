// An answer's words, tables and figures.

import { h, instead } from "workbench/dom.js";
import { go } from "workbench/going.js";

/** @param {Block[] | undefined} every */
export const blocks = (every) => (every ?? []).map(block);

/** What a reader of the sentence alone must not miss. @param {Block} own */
export const isLoud = (own) => own.type === "note" && ["no effect", "warning"].includes(String(own.kind));

/** @param {Block} own */
function block(own) {
  if (own.type === "table") return table(own);
  if (own.type === "transcript")
    return h("pre.transcript", { tabindex: 0, "aria-label": "The run, roll by roll" }, own.text);
  if (own.type === "command") return h("pre", null, own.text);
  return h("p", { class: own.type === "note" && (isLoud(own) ? "note loud" : "note") }, own.text);
}

/** @param {TableBlock} own */
function table({ title, header, rows, numeric }) {
  /** @param {Cell[]} cells @param {boolean} isHead */
  const row = (cells, isHead) =>
    h(
      "tr",
      null,
      cells.map((cell, at) =>
        h(
          isHead || !at ? "th" : "td",
          { class: numeric.includes(at) && "number" },
          typeof cell === "string" ? cell : cell.text,
        ),
      ),
    );
  return h(
    "div.scroll",
    { tabindex: 0 },
    h(
      "table",
      null,
      title && h("caption", null, title),
      h("thead", null, row(header, true)),
      h(
        "tbody",
        null,
        rows.map((each) => row(each, false)),
      ),
    ),
  );
}

/** @param {string} address @param {Child} content @param {Props} [props] */
export const link = (address, content, props) =>
  h("a", { href: address, onclick: instead(() => go(address)), ...props }, content);

/** Each chance leads to a run in which it happens. @param {Figures} figures @param {FigureRow[]} rows @param {string} [chosen] */
export function figureTable({ columns }, rows, chosen) {
  const isOne = columns.length === 1;
  /** @param {FigureRow} row */
  const cells = (row) =>
    row.cells.map(({ text, interval, share, run }, at) => [
      isOne && h("td.share", null, share !== null && h("i", { style: `--share: ${share}` })),
      h(
        "td.number",
        null,
        h(
          "b",
          null,
          run && !isOne ? link(run, text, { "aria-label": `${text}: see such a run under ${columns[at]}` }) : text,
        ),
        h("small", null, interval),
      ),
    ]);
  /** @param {FigureRow} row */
  const name = ({ label, cells: [{ run }] }) =>
    h("th", { scope: "row" }, run && isOne ? link(run, label, { title: "See such a run" }) : label);
  return h(
    "table.figures",
    null,
    !isOne &&
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          h("td"),
          columns.map((each) => h("th.number", null, each)),
        ),
      ),
    h(
      "tbody",
      null,
      rows.map((row) => h("tr", { key: row.metric, class: row.metric === chosen && "chosen" }, name(row), cells(row))),
    ),
  );
}
