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
        count += 1;
        const id = `${own} ${count}`;
        waiting.set(id, (line) => {
          if (line !== null) return onReply(JSON.parse(line));
          waiting.delete(id);
          resolve();
        });
        signal?.addEventListener("abort", () => post({ cancel: id }));
        post({ id, request });
      }),
    place: {
      read: () => address,
      write(now) {
        address = now;
        post({ address });
      },
    },
  };
}
