// Draws a description of the page over the page that is there, so that focus, carets and drags survive.
// Text only ever becomes text nodes and attributes: nothing here can read it as HTML.

/** @type {WeakMap<Node, VNode>} */
const drawn = new WeakMap();
const LIVE = ["value", "checked"];
/** Above 0 while drawing. Taking a box off the page fires its change event, which is no change of the user's. */
let depth = 0;

/** @param {string} tag Such as "p" or "p.note.loud". @param {Props | null} [props] @param {...Child} children @returns {VNode} */
export function h(tag, props, ...children) {
  const [name, ...classes] = tag.split(".");
  const own = [...classes, props?.class].filter(Boolean).join(" ");
  return { tag: name, props: { ...props, class: own || undefined }, children: flat(children) };
}

/** A listener in place of what the browser would do. @param {() => unknown} action */
export const instead = (action) => (/** @type {Event} */ event) => {
  event.preventDefault();
  action();
};

/** @param {Child} child @returns {(VNode | string)[]} A gap keeps its place, so that its neighbours keep theirs. */
function flat(child) {
  if (Array.isArray(child)) return child.flatMap(flat);
  return [typeof child === "object" && child ? child : String(child === false ? "" : (child ?? ""))];
}

/** @param {Element} parent @param {Child} content */
export function patch(parent, content) {
  const wanted = flat(content);
  const spare = new Map(
    named([...parent.childNodes].map((node) => drawn.get(node) ?? "")).map((name, at) => [name, parent.childNodes[at]]),
  );
  const nodes = named(wanted).map((name, at) => {
    const each = wanted[at];
    const node = spare.get(name);
    if (node && (typeof each === "string" ? node instanceof Text : drawn.has(node))) spare.delete(name);
    if (typeof each !== "string") return node && drawn.has(node) ? node : document.createElement(each.tag);
    if (!(node instanceof Text)) return document.createTextNode(each);
    if (node.data !== each) node.data = each;
    return node;
  });
  depth += 1;
  for (const node of spare.values()) node.remove();
  nodes.forEach((node, at) => {
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
    if (typeof wanted[at] !== "string") update(/** @type {Field} */ (node), wanted[at]);
  });
  depth -= 1;
}

/** Each goes by its key, or else by its place among those like it. @param {(VNode | string)[]} nodes */
function named(nodes) {
  /** @type {Record<string, number>} */
  const counts = {};
  return nodes.map((each) => {
    const kind =
      typeof each === "string"
        ? ""
        : `${each.tag} ${each.props.key ?? each.props.type ?? String(each.props.class).split(" ")[0]}`;
    counts[kind] = (counts[kind] ?? 0) + 1;
    return `${kind} ${counts[kind]}`;
  });
}

/** @param {Field} element @param {VNode} node */
function update(element, node) {
  const { key: _, draw, ...props } = node.props;
  const { key: __, draw: ___, ...before } = drawn.get(element)?.props ?? {};
  drawn.set(element, node);
  for (const name of new Set([...Object.keys(before), ...Object.keys(props)])) {
    const value = props[name];
    if (value === before[name] || LIVE.includes(name)) continue;
    // A listener that returned false would cancel its event.
    if (name.startsWith("on"))
      Object.assign(element, {
        [name]: typeof value === "function" ? (/** @type {Event} */ event) => void (depth || value(event)) : null,
      });
    else if (name.startsWith("aria-") ? value === undefined : !value && value !== 0) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
  }
  if (draw) draw(element);
  else patch(element, node.children);
  if (props.checked !== undefined) element.checked = props.checked;
  if (props.value === undefined || (element.value === props.value && node.tag !== "option")) return;
  const isBeingTyped =
    document.activeElement === element && before.value !== undefined && element.value !== before.value;
  // Until Python has answered, the description still has the value from before the change.
  const isOnItsWay = props.value === before.value && element.closest(".waiting");
  if (!isBeingTyped && !isOnItsWay) element.value = props.value;
}
