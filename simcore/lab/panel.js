// The workbench in a notebook's cell. It is in a frame, so that neither its styles nor its keys meet Jupyter's.

/**
 * @typedef {object} Model
 * @property {(name: string) => string} get
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (message: { page?: string }) => void) => void} on
 * @property {(event: string, listener: (message: { page?: string }) => void) => void} off
 */

/** @param {{ model: Model, el: HTMLElement }} widget */
function render({ model, el }) {
  const frame = Object.assign(document.createElement("iframe"), { title: "The simcore workbench" });
  frame.style.cssText = "width: 100%; height: min(52rem, 85vh); border: 1px solid #8a96a1; border-radius: 8px";
  const place = () => frame.setAttribute("data-address", model.get("address"));
  /** @param {{ page?: string }} message */
  const fromKernel = (message) => {
    if (!message.page) frame.contentWindow?.postMessage(message, "*");
    else if (!frame.srcdoc) frame.srcdoc = message.page;
  };
  /** @param {MessageEvent} event */
  const fromPage = ({ source, data }) => source === frame.contentWindow && model.send(data);
  place();
  model.on("change:address", place);
  model.on("msg:custom", fromKernel);
  addEventListener("message", fromPage);
  el.append(frame);
  model.send({ page: true }); // As a message, so that the notebook's file does not hold it.
  return () => {
    removeEventListener("message", fromPage);
    model.off("msg:custom", fromKernel);
    model.off("change:address", place);
  };
}

export default { render };
