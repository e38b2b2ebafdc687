// The pipe of `simcore.explore`: the page is in a frame, and the widget around it passes messages to the kernel.

/** @returns {Pipe} */
export function connect() {
  /** @type {Map<string, (line: string | null) => void>} */
  const waiting = new Map();
  const own = Math.random().toString(36);
  let address = frameElement?.getAttribute("data-address") ?? "";
  let count = 0;
  /** @param {object} message */
  const post = (message) => parent.postMessage(message, "*");
  addEventListener("message", ({ source, data }) => source === parent && waiting.get(data.id)?.(data.line));
  return {
    send: (request, onReply, signal) =>
      new Promise((resolve) => {
        const id = `${own} ${(count += 1)}`;
        waiting.set(id, (line) => (line === null ? (waiting.delete(id), resolve()) : onReply(JSON.parse(line))));
        signal?.addEventListener("abort", () => post({ cancel: id }));
        post({ id, request });
      }),
    place: { read: () => address, write: (now) => post({ address: (address = now) }) },
  };
}
