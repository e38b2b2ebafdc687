// The pipe of `simcore app`: a request is a POST, its replies are lines, and hanging up cancels it.

const GONE = "simcore has stopped. Start it again with “simcore app”, and this page goes on where it is.";
const KEPT_AS = "simcore token";

/** @returns {Pipe} */
export function connect() {
  const given = new URLSearchParams(location.search).get("token");
  // After a restart the new tab leaves its token here, and so the old tabs go on working.
  if (given) localStorage.setItem(KEPT_AS, given);
  return {
    async send(request, onReply, signal) {
      const headers = { Authorization: `Bearer ${localStorage.getItem(KEPT_AS)}`, "Content-Type": "application/json" };
      const response = await fetch("/api", { method: "POST", headers, body: JSON.stringify(request), signal }).catch(
        () => null,
      );
      if (!response?.body) throw new Error(GONE);
      if (!response.ok) throw new Error(await response.text());
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = ""; ; ) {
        const { value, done } = await reader.read().catch(() => Promise.reject(new Error(GONE)));
        if (done) return;
        const lines = (rest + value).split("\n");
        rest = lines.pop() ?? "";
        for (const line of lines) onReply(JSON.parse(line));
      }
    },
  };
}
