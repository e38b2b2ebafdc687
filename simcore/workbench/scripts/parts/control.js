// One setting or ruling: its name, the input that suits it, and whatever must be said about it.

import { h } from "workbench/dom.js";
import { actionMenu, box, fault, liveBox, menu, quietButton, removeButton, replaced } from "workbench/parts/inputs.js";

/**
 * @typedef {object} Use
 * @property {string} id
 * @property {(value: string | null) => unknown} change Nothing makes it follow the presets again.
 * @property {string} [fault]
 * @property {boolean} [explained] It shows what it means.
 * @property {Child} [tools]
 * @property {Child} [input] In place of the usual one.
 */

/** @param {Control} own @param {Use} use */
export function control(own, use) {
  const { id, change } = use;
  const props = { id, "aria-invalid": Boolean(use.fault), "aria-describedby": use.fault && `${id}-fault` };
  const isSwitch = own.kind === "switch" && ["true", "false"].includes(own.value);
  const remarks = [use.explained && own.help, use.explained && own.source, own.apart, own.idle];
  return h(
    "div.control",
    { key: own.key, class: [own.given && "given", own.idle && "idle"].filter(Boolean).join(" ") },
    h(
      "div.name",
      null,
      isSwitch &&
        h("input", {
          ...props,
          type: "checkbox",
          checked: own.value === "true",
          onchange: (event) => change(String(event.target.checked)),
        }),
      h("label", { for: id, title: own.help }, own.label, " ", own.assumed && h("span.tag.warn", null, "assumed")),
      own.given && quietButton("Reset", () => change(null), { "aria-label": `Reset ${own.label}` }),
      use.tools,
    ),
    !isSwitch && (use.input ?? input(own, change, props)),
    fault(use.fault, `${id}-fault`),
    remarks.filter(Boolean).map((text) => h("small", null, text)),
  );
}

/** @param {Control} own @param {Use["change"]} change @param {Props} props */
function input(own, change, props) {
  const choices = own.choices ?? [];
  if (own.kind === "number") return number(own, change, props);
  if (own.kind === "menu") return menu(choices, own.value, change, props);
  if (own.kind !== "list" || own.value.includes(",")) return box(own.value, change, props);
  const items = own.value.split("+").filter((each) => each && each !== "none");
  /** @param {string[]} now */
  const give = (now) => change(now.join("+") || "none");
  const chips = items.map((item, at) => {
    const label = choices.find((each) => each.value === item)?.label ?? item;
    return h(
      "span.chip",
      null,
      label,
      removeButton(label, () => give(replaced(items, at))),
    );
  });
  const more = actionMenu("Add", choices, (item) => give([...items, item]));
  return h("div.row", null, chips, { ...more, props: { ...more.props, ...props, "aria-label": undefined } });
}

/** @param {Control} own @param {Use["change"]} change @param {Props} props */
function number(own, change, props) {
  const id = `${props.id}-slider`;
  const held = document.activeElement?.id === id ? /** @type {Field} */ (document.activeElement) : null;
  const isNumber = /^-?\d+$/.test(own.value);
  const slider = h("input", {
    type: "range",
    id,
    min: own.low,
    max: held?.max ?? own.top, // Its scale must not change under the hand that moves it.
    value: isNumber ? own.value : String(own.low),
    "aria-label": `Slide ${own.label}`,
    oninput: (event) => change(event.target.value),
  });
  const hint = `A number${own.unset && `, “${own.unset}”`} or a range such as 4..12`;
  return h(
    "div.row.tight",
    null,
    slider,
    liveBox(own.value, (text) => change(text.trim()), { ...props, class: "figure", title: hint }),
  );
}
