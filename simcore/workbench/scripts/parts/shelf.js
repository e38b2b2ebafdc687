// The input for a decker or a team, and for a host or a chain of hosts.

import { h } from "workbench/dom.js";
import { go } from "workbench/going.js";
import { menu, quietButton, removeButton, replaced } from "workbench/parts/inputs.js";
import { ONE, pasteBox } from "workbench/parts/paste.js";
import { state } from "workbench/state.js";

/** @param {Control} own @param {string} value @param {string} id */
export function shelf(own, value, id) {
  const chain = value === own.value ? (own.chain ?? []) : value.split("+");
  const one = ONE[String(own.shelf)];
  const choices = own.choices ?? [];
  const give = (/** @type {string[]} */ now) => go(state.address.with(own.key, now.join("+")));
  const rows = chain.map((link, at) =>
    h(
      "div.row.tight",
      null,
      chain.length > 1 && h("span.tag", null, at + 1),
      menu(
        choices,
        link,
        (picked) => give(replaced(chain, at, picked)),
        at ? { class: "grow", "aria-label": `${own.label} ${at + 1}` } : { class: "grow", id },
      ),
      at > 0 &&
        quietButton("↑", () => give([...chain.slice(0, at - 1), link, chain[at - 1], ...chain.slice(at + 1)]), {
          "aria-label": `Move ${one} ${at + 1} up`,
          title: "Move up",
        }),
      chain.length > 1 && removeButton(`${one} ${at + 1}`, () => give(replaced(chain, at))),
    ),
  );
  const link =
    chain.length < (own.most ?? 1) &&
    h(
      "div.row",
      null,
      quietButton(one === "host" ? "+ Link another host" : "+ Add a hacker to the team", () =>
        give([...chain, chain.at(-1) ?? ""]),
      ),
    );
  return [rows, link, state.open.has(`paste-${id}`) && pasteBox(String(own.shelf), `paste-${id}`)];
}
