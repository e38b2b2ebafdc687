// The pipe of a published page: messages to Python in a worker, with everything that it needs unpacked from the page.

import { Storage } from "workbench/pipes/storage.js";
import { say } from "workbench/state.js";

const PACKED = ["loader", "glue", "lock", "wasm", "stdlib", "site", "kernels"];
/** A worker that has not let go of a cancelled request by then is ended, and another is started. */
const PATIENCE_MS = 1500;
const NOT_KEPT = "This browser will not keep your work. Before you leave, save a copy of the page, under Pass on.";

/** @param {string} name @param {ParentNode} [page] */
const part = (name, page = document) => /** @type {HTMLElement} */ (page.querySelector(`script#${name}`));

/** @param {string} text */
const inBase64 = (text) =>
  btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""));

/** @typedef {{ request: Asked, onReply: (reply: Reply) => void, end: () => void, fail: (error: Error) => void, signal?: AbortSignal }} Pending */

class Python {
  /** @param {Storage} storage @param {string[]} trusted */
  constructor(storage, trusted) {
    this.storage = storage;
    this.trusted = trusted;
    /** @type {Map<number, Pending>} */
    this.pending = new Map();
    this.count = 0;
    /** Messages keep their order, though storing takes time. */
    this.turn = Promise.resolve();
    /** The version of the files that the worker has. */
    this.held = "";
    this.isUp = false;
    this.worker = this.start();
  }

  start() {
    const worker = new Worker(import.meta.resolve("workbench/pipes/worker.js"), { type: "module" });
    worker.postMessage({
      packed: Object.fromEntries(PACKED.map((name) => [name, part(name).textContent])),
      trusted: this.trusted,
    });
    worker.onmessage = ({ data }) => this.inTurn(async () => worker === this.worker && this.take(data));
    worker.onerror = (event) => this.take({ failure: event.message });
    Object.assign(this, { held: "", isUp: false });
    return worker;
  }

  /** @param {() => Promise<unknown>} step */
  inTurn(step) {
    this.turn = this.turn.then(step).then(() => {}, reportError);
  }

  /** @param {Pending} own */
  send(own) {
    this.count += 1;
    const id = this.count;
    this.pending.set(id, own);
    own.signal?.addEventListener("abort", () => this.cancel(id));
    this.inTurn(async () => {
      await this.storage.update();
      const files = this.held === this.storage.version ? undefined : JSON.stringify(this.storage.files);
      this.held = this.storage.version;
      if (this.pending.has(id)) this.worker.postMessage({ id, request: JSON.stringify(own.request), files });
      else this.held = "";
    });
  }

  /** @param {number} id */
  cancel(id) {
    if (!this.pending.has(id)) return;
    const { isUp } = this;
    this.worker.postMessage({ cancel: id });
    setTimeout(() => isUp && this.pending.has(id) && this.restart(), PATIENCE_MS);
  }

  /** What is still wanted is asked again. */
  restart() {
    const waiting = [...this.pending.values()];
    this.pending.clear();
    this.worker.terminate();
    this.worker = this.start();
    for (const each of waiting) {
      if (each.signal?.aborted) each.end();
      else this.send(each);
    }
  }

  /** @param {{ id?: number, line?: string | null, written?: string, failure?: string }} message */
  async take({ id = 0, line, written = "{}", failure }) {
    if (failure !== undefined || line === undefined) return this.fail(failure);
    // An edit is done only once it is stored.
    if (written !== "{}") await this.storage.update(JSON.parse(written));
    const own = this.pending.get(id);
    if (line?.startsWith('{"card"')) this.isUp = true;
    // A reply may lead to a request, which must not be waited for in this turn.
    if (line) return void own?.onReply(JSON.parse(line));
    this.pending.delete(id);
    own?.end();
  }

  /** @param {string | undefined} reason */
  fail(reason) {
    const { isUp } = this;
    const told = isUp
      ? "Python has failed in this browser, and is starting again."
      : "This browser cannot run simcore. Open the page in a current Chrome, Edge, Firefox or Safari.";
    for (const each of this.pending.values())
      each.fail(new Error(`${told}${reason ? ` (${reason.trim().split("\n").at(-1)})` : ""}`));
    this.pending.clear();
    if (isUp) this.restart();
  }
}

/** @returns {Pipe} */
export function connect() {
  const page = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
  /** @type {{ id: string, files: Record<string, string>, trusted: string[] }} */
  const work = JSON.parse(String(part("work").textContent));
  const files = Object.fromEntries(Object.entries(work.files).map(([name, text]) => [name, inBase64(text)]));
  const storage = new Storage(`simcore ${work.id} ${location.pathname}`, files, () => say(NOT_KEPT));
  const python = new Python(storage, work.trusted);
  return {
    id: work.id,
    send: (request, onReply, signal) =>
      new Promise((end, fail) => python.send({ request, onReply, end, fail, signal })),
    async charting() {
      const { body } = await fetch(`data:;base64,${part("charting").textContent}`);
      const script = await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).blob();
      return URL.createObjectURL(new Blob([script], { type: "text/javascript;charset=utf-8" }));
    },
    copy(kept) {
      part("work", page).textContent = JSON.stringify({ ...work, id: String(Math.random()), files: kept }).replaceAll(
        "<",
        "\\u003c",
      );
      for (const script of page.querySelectorAll("script"))
        if (script.nonce) script.setAttribute("nonce", script.nonce);
      return new Blob(["<!doctype html>\n", page.outerHTML], { type: "text/html" });
    },
    licences: () => JSON.parse(String(part("licences").textContent)),
  };
}
