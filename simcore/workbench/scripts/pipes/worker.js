// Runs Python for a published page, off the page's own thread. A page from a disk may only start it from its text.

/** Without this, Python cannot be set aside in the middle of a sum, and hears of a cancel only between two cards. */
const CAN_PAUSE = "Suspending" in WebAssembly;
/** Between two cards it then waits, so that a drag does not run into a long one. */
const LISTEN_MS = 100;

/** @typedef {{ hold(files: string): void, written(): string, begin(...given: unknown[]): Step }} Bench */
/** @typedef {(() => string | undefined) & { callPromising(): Promise<string | undefined>, destroy(): void }} Step */
/** @type {Promise<Bench>} */
let bench;
const cancelled = new Set();

/** @param {string} base64 */
async function unpacked(base64) {
  const { body } = await fetch(`data:;base64,${base64}`);
  return new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/** @param {Uint8Array} bytes */
const text = (bytes) => new TextDecoder().decode(bytes);

/** @param {Record<string, string>} packed @param {string[]} trusted @returns {Promise<Bench>} */
async function start(packed, trusted) {
  const part = Object.fromEntries(Object.entries(packed).map(([name, base64]) => [name, unpacked(base64)]));
  /** @param {string} name */
  const load = async (name) =>
    import(`data:text/javascript;charset=utf-8,${encodeURIComponent(text(await part[name]))}`);
  const [loader, glue] = await Promise.all([load("loader"), load("glue")]);
  // Pyodide asks for its two large files by address.
  self.fetch = async (address) =>
    new Response(await part[String(address).endsWith(".wasm") ? "wasm" : "stdlib"], {
      headers: { "content-type": "application/wasm" },
    });
  const python = await loader.loadPyodide({
    indexURL: "https://simcore.invalid/",
    createPyodideModule: glue.default,
    lockFileContents: text(await part.lock),
    env: { SIMCORE_CACHE_DIR: "/tmp/simcore" },
  });
  for (const bundle of [await part.site, await part.kernels]) {
    let from = bundle.indexOf(10) + 1;
    for (const [name, size] of Object.entries(JSON.parse(text(bundle.subarray(0, from))))) {
      python.FS.mkdirTree(`/${name.slice(0, name.lastIndexOf("/"))}`);
      python.FS.writeFile(`/${name}`, bundle.subarray(from, from + size), { canOwn: true });
      from += size;
    }
  }
  python.runPython("import sys; sys.path += ['/own', '/site']");
  return python.pyimport("simcore.workbench.in_browser").Bench(JSON.stringify(trusted));
}

/** Lets waiting messages in. A timer would take four milliseconds. */
const pause = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });

/** @param {{ id: number, request: string, files?: string }} message */
async function answer({ id, request, files }) {
  const own = await bench;
  if (files) own.hold(files);
  await pause();
  const reply = (/** @type {string} */ line) => postMessage({ id, line });
  const next = own.begin(request, reply, () => cancelled.has(id), pause);
  for (;;) {
    const line = CAN_PAUSE ? await next.callPromising() : next();
    if (!line) break;
    postMessage({ id, line, written: own.written() });
    if (line.startsWith('{"card"'))
      await (CAN_PAUSE ? pause() : new Promise((resolve) => setTimeout(resolve, LISTEN_MS)));
  }
  next.destroy();
  cancelled.delete(id);
  postMessage({ id, line: null });
}

self.onmessage = ({ data }) => {
  if (data.packed) bench = start(data.packed, data.trusted);
  else if (data.cancel) cancelled.add(data.cancel);
  else answer(data).catch((error) => postMessage({ failure: String(error) }));
};

export {};
