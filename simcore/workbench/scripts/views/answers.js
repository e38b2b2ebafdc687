// The odds, a run roll by roll, and the answer of any other analysis.

import { chart } from "workbench/charts/chart.js";
import { h } from "workbench/dom.js";
import { edit, go, set } from "workbench/going.js";
import { blocks, figureTable } from "workbench/parts/blocks.js";
import { smallPrint, tools } from "workbench/parts/card.js";
import { box, button, fault, fold, menu, quietButton } from "workbench/parts/inputs.js";
import { state, view } from "workbench/state.js";

/** A longer table is folded away under its chart. */
const MOST_ROWS = 12;

/** @param {Card} card @param {...Child} content */
export const paper = (card, ...content) =>
  h("section.card.of-answer", { key: card.name }, card.error ? fault(card.error) : content);

export function answer() {
  const card = state.cards.answer;
  if (!card) return null;
  const long = card.blocks?.filter((each) => card.chart && each.type === "table" && each.rows.length > MOST_ROWS) ?? [];
  const words = [
    blocks(card.blocks?.filter((each) => !long.includes(each))),
    long.length > 0 && fold("long tables", "The figures", () => blocks(long)),
  ];
  return paper(
    card,
    advice(card),
    view()?.takes_metrics && metricMenu(),
    card.chart && chart(card.chart, card.chart.about),
    words,
    smallPrint(card),
    tools(card),
  );
}

/** A rough answer is no ground for advice. @param {Card} card */
function advice({ advice: every, is_final }) {
  const disabled = !is_final || state.work !== "done" || Boolean(state.fault);
  /** @param {Advice} own */
  const apply = ({ address, edits }) => (edits.length ? edit("change_rules", { address, edits }) : go(address));
  const buttons = (every ?? []).map((each, at) =>
    button(`Apply: ${each.label}`, () => apply(each), { class: !at && "main", disabled }),
  );
  return buttons.length > 0 && h("div.advice", null, buttons);
}

export function odds() {
  const { answer: card, chart: across, pinned } = state.cards;
  if (!card) return null;
  const { figures } = card;
  const pin = quietButton(pinned ? "Pin this instead" : "Pin this answer", () => edit("pin", { sentence: card.text }), {
    disabled: Boolean(state.fault) || state.work === "waiting",
  });
  /** @param {string} label @param {string} key */
  const pick = (label, key) => {
    const row = figures?.rows.find(
      (each) => each.label === label || each.metric === `outcome=${key.toLowerCase().replaceAll(" ", "-")}`,
    );
    const run = row?.cells[Math.max(figures?.columns.indexOf(label) ?? 0, 0)].run;
    if (run) go(run);
  };
  const hasEndings = figures?.rows.some((each) => each.is_ending);
  const drawing =
    card.chart &&
    chart(card.chart, hasEndings ? "How runs end. Click a bar to see such a run." : card.chart.about, pick);
  const numbers = figures && [
    figureTable(
      figures,
      figures.rows.filter((each) => each.matters && !(each.is_ending && figures.rows.some((row) => !row.is_ending))),
    ),
    figures.rows.some((each) => !each.matters) &&
      fold("all figures", "Every figure", () =>
        figureTable(
          figures,
          figures.rows.filter((each) => !each.matters || each.is_ending),
        ),
      ),
  ];
  return [
    pinned && pinCard(pinned),
    across &&
      paper(
        across,
        across.chart && chart(across.chart, across.text ?? ""),
        fold("chart figures", "The figures", () => blocks(across.blocks)),
        tools(across),
      ),
    paper(
      card,
      metricMenu(),
      h("div", { class: figures?.columns.length === 1 && "pair" }, h("div", null, drawing), h("div", null, numbers)),
      blocks(card.blocks),
      smallPrint(card),
      tools(card, pin),
    ),
  ];
}

function metricMenu() {
  const choices = [{ value: "", label: "The main figures" }, ...(state.form?.metrics ?? [])];
  const asked = state.address.every("metrics").join(",");
  const show = (/** @type {string} */ text) => set("metrics", text.trim());
  const own = box(choices.some((each) => each.value === asked) ? "" : asked, show, {
    class: "grow",
    placeholder: "or your own, as in: turns if success",
    "aria-label": "A figure of your own",
  });
  return h(
    "div.row.showing",
    null,
    h("label", { for: "metrics" }, "Show"),
    menu(choices, asked, show, { id: "metrics" }),
    own,
  );
}

/** @param {Card} card */
function pinCard(card) {
  const ways = [
    card.pinned && quietButton("Go back to it", () => go(String(card.pinned))),
    quietButton("Unpin", () => edit("unpin", {})),
  ];
  const content = card.error ? fault(card.error) : [h("p", null, card.text), blocks(card.blocks), smallPrint(card)];
  return h(
    "section.card.of-answer",
    { key: "pinned", "aria-label": "Pinned" },
    h("div.row.spread", null, h("h2", null, "Pinned"), h("div.tools", null, ways)),
    content,
  );
}

export function replay() {
  const { answer: card, endings } = state.cards;
  const figures = endings?.figures;
  const chances = figures?.rows.filter((each) => each.cells[0].run) ?? [];
  const another = () => set("seed", String(1 + Math.floor(1e6 * Math.random())));
  const table = (/** @type {boolean} */ areEndings) =>
    figures &&
    figureTable(
      figures,
      chances.filter((each) => each.is_ending === areEndings),
      state.address.last("where"),
    );
  return h(
    "div.pair",
    null,
    endings &&
      paper(
        endings,
        h("h2", null, "Click one to see such a run"),
        table(true),
        chances.some((each) => each.is_ending) && h("h3", null, "On the way"),
        table(false),
      ),
    card &&
      paper(
        card,
        h("div.row.spread", null, h("h2", null, "Roll by roll"), button("Another such run", another)),
        blocks(card.blocks),
        smallPrint(card),
        tools(card),
      ),
  );
}
