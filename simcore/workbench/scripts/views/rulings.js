// Every ruling that the answer rests on, and what each other reading would do to it.

import { h } from "workbench/dom.js";
import { set } from "workbench/going.js";
import { blocks } from "workbench/parts/blocks.js";
import { smallPrint, tools } from "workbench/parts/card.js";
import { button, quietButton } from "workbench/parts/inputs.js";
import { state } from "workbench/state.js";
import { paper } from "workbench/views/answers.js";

export function rulings() {
  const card = state.cards.answer;
  const about =
    "Where the sources are unclear, simcore makes a ruling. Those that move this answer most come first. Click a reading to use it.";
  return (
    card &&
    paper(card, h("p.soft", null, about), card.rulings?.map(ruling), blocks(card.blocks), smallPrint(card), tools(card))
  );
}

/** @param {Ruling} own */
function ruling(own) {
  const others = own.readings.map(({ value, label, change, verdict }) =>
    button([h("span", null, label), h("span", { class: verdict }, change)], () => set(own.key, value), { key: value }),
  );
  return h(
    "article.ruling",
    { key: own.key, "aria-label": own.title },
    h(
      "div",
      null,
      h("h3", null, own.title, " ", own.assumed && h("span.tag.warn", null, "assumed")),
      own.help && h("p", null, own.help),
      h("p.soft", null, own.source),
    ),
    h(
      "div.readings",
      null,
      h(
        "div.now",
        null,
        h("b", null, own.now),
        own.given ? quietButton("Reset", () => set(own.key, null)) : h("span", null, "in use"),
      ),
      others,
    ),
  );
}
