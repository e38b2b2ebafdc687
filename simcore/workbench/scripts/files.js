// Files on their way into the page, and out of it.

import { call } from "workbench/asking.js";
import { edit } from "workbench/going.js";
import { say, toggle } from "workbench/state.js";

const MOST_BYTES = 50_000_000;

/** @param {Blob} file @returns {Promise<string>} */
const inBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

/** @param {FileList | null} files */
export async function bringIn(files) {
  for (const file of [...(files ?? [])]) {
    if (file.size > MOST_BYTES) say(`${file.name} is larger than the limit of 50 MB.`);
    else await edit("drop", { name: file.name, data: await inBase64(file) });
  }
}

/** @param {string} name @param {Blob} content */
export function save(name, content) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** While it is being made, `state.open` has the op. @param {string} op @param {object} [given] */
export async function download(op, given) {
  toggle(op, true);
  try {
    /** @type {Download} */
    const { name, data } = await call(op, given);
    save(name, new Blob([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))]));
  } catch (error) {
    say(/** @type {Error} */ (error).message);
  } finally {
    toggle(op, false);
  }
}

/** @param {string} text @param {string} what */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    say(`${what} is copied.`);
  } catch {
    say(`This browser will not copy it for you:\n${text}`);
  }
}
