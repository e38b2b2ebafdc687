// Starts the page, and listens to the window around it.

import { Address } from "workbench/address.js";
import { ask, call, onAnswer } from "workbench/asking.js";
import { patch } from "workbench/dom.js";
import { bringIn } from "workbench/files.js";
import { isEditing, show, steps, turnBack } from "workbench/going.js";
import { desk } from "workbench/parts/desk.js";
import { drawWith, redraw, say, state, view } from "workbench/state.js";

const REMEMBER_MS = 400;

/** @param {Pipe} pipe */
export async function start(pipe) {
  const root = /** @type {HTMLElement} */ (document.getElementById("workbench"));
  state.pipe = pipe;
  try {
    /** @type {Opening} */
    const opening = await call("start");
    const asked = pipe.place?.read() ?? location.hash;
    state.views = opening.views;
    state.address = Address.of(asked.length > 2 ? asked : opening.address);
    root.replaceChildren();
    drawWith(() => patch(root, desk()));
    if (!pipe.place) keepWork(asked.length > 2 ? "" : String(state.address));
    show(state.address, { start: asked.length > 2 });
    listen(root);
  } catch (error) {
    /** @type {HTMLElement} */ (root.firstElementChild).textContent = /** @type {Error} */ (error).message;
  }
}

/** The latest question goes into the folder, and what can be undone outlasts a reload. @param {string} known */
function keepWork(known) {
  let due = 0;
  onAnswer(() => {
    clearTimeout(due);
    const address = String(state.address);
    if (address !== known)
      due = setTimeout(
        () =>
          call("remember", { address }).then(
            () => (known = address),
            (error) => say(error.message),
          ),
        REMEMBER_MS,
      );
  });
  const name = `simcore steps ${state.pipe.id ?? ""} ${location.pathname}`;
  try {
    Object.assign(steps, JSON.parse(sessionStorage.getItem(name) ?? "{}"));
    sessionStorage.removeItem(name);
    addEventListener("pagehide", () => sessionStorage.setItem(name, JSON.stringify(steps)));
  } catch {
    // Storage is switched off.
  }
}

/** @param {HTMLElement} root */
function listen(root) {
  addEventListener("hashchange", () => state.pipe.place || show(Address.of(location.hash), { start: true }));
  addEventListener("resize", redraw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  addEventListener("beforeunload", (event) => isEditing() && event.preventDefault());
  addEventListener("keydown", (event) => {
    const isText =
      event.target instanceof Element && event.target.matches("textarea, input[type=text], input[type=search]");
    if (isText || !(event.ctrlKey || event.metaKey) || !"zy".includes(event.key.toLowerCase())) return;
    event.preventDefault();
    turnBack(event.shiftKey || event.key.toLowerCase() === "y" ? "redo" : "undo");
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    addEventListener(name, (event) => {
      const { dataTransfer } = /** @type {DragEvent} */ (event);
      if (!dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      root.classList.toggle("dropping", name === "dragover");
      if (name === "drop") bringIn(dataTransfer.files);
    });
  }
  followTheFolder();
}

/** A file may have been changed in an editor or in another tab, and the designer looks again on coming back. */
function followTheFolder() {
  /** @type {Promise<unknown>} */
  let known = Promise.resolve();
  const look = () => call("stamp").catch(() => null);
  addEventListener("blur", () => (known = look()));
  addEventListener("focus", async () => {
    const [before, now] = [await known, await look()];
    if (before !== now && before !== undefined && !isEditing()) ask(view()?.waits);
  });
}
