// What every answer has around it: its small print, and the ways to pass it on.

import { saveChart } from "workbench/charts/chart.js";
import { h } from "workbench/dom.js";
import { copy, download } from "workbench/files.js";
import { edit } from "workbench/going.js";
import { blocks } from "workbench/parts/blocks.js";
import { fold, quietButton } from "workbench/parts/inputs.js";
import { state, toggle } from "workbench/state.js";

/** @param {Card} card */
export const smallPrint = ({ name, small_print }) =>
  Boolean(small_print?.length) && fold(`small print ${name}`, "What this assumes", () => blocks(small_print));

/** @param {Card} card @param {Child} [more] */
export function tools(card, more) {
  const { name, question, chart } = card;
  const disabled = Boolean(state.fault) || ["waiting", "held"].includes(state.work);
  const command = `command ${name}`;
  const here = () => `${location.href.split(/[?#]/)[0]}${state.address}`;
  return [
    h(
      "div.row.tools",
      null,
      more,
      quietButton("Add to report", () => edit("add_to_report", { address: question }), { disabled }),
      chart && quietButton("Download chart", () => saveChart(chart), { disabled }),
      chart &&
        quietButton(
          state.open.has("csv") ? "Making the CSV…" : "Download CSV",
          () => download("csv", { address: question }),
          { disabled },
        ),
      !state.pipe.place && quietButton("Copy link", () => copy(here(), "The link")),
      quietButton("Command", () => toggle(command), { "aria-expanded": state.open.has(command) }),
    ),
    state.open.has(command) &&
      h(
        "div.row.tight",
        null,
        h("pre.grow", { "aria-label": "The same as a command" }, card.command),
        quietButton("Copy", () => copy(card.command, "The command")),
      ),
  ];
}
