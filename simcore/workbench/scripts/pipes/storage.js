// A reader's work in a published page, kept by the browser. Every tab of the page sees the same, and no other page does.

/** @typedef {Record<string, string>} Stored Files by name, in base 64. */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Storage {
  /** @param {string} name @param {Stored} published @param {() => void} onFailure Is told once if nothing can be kept. */
  constructor(name, published, onFailure) {
    /** As this tab last saw them. @type {Stored} */
    this.files = published;
    this.version = "published";
    this.onFailure = onFailure;
    /** @type {Promise<IDBDatabase | null>} */
    this.database = (async () => {
      const opening = indexedDB.open(name);
      opening.onupgradeneeded = () => opening.result.createObjectStore("work");
      return result(opening);
    })().catch(() => null);
  }

  /** Takes in what other tabs have stored, and then stores any changes. Nothing stands for a file that is gone. @param {Record<string, string | null>} [changes] */
  async update(changes) {
    const change = () => {
      const every = Object.entries({ ...this.files, ...changes }).filter(([, data]) => data !== null);
      Object.assign(this, { files: Object.fromEntries(every), version: String(Math.random()) });
    };
    try {
      const work = /** @type {IDBDatabase} */ (await this.database)
        .transaction("work", changes ? "readwrite" : "readonly")
        .objectStore("work");
      const version = await result(work.get("version"));
      if (version && version !== this.version) Object.assign(this, { version, files: await result(work.get("files")) });
      if (!changes) return;
      change();
      work.put(this.files, "files");
      work.put(this.version, "version");
      await new Promise((resolve, reject) => Object.assign(work.transaction, { oncomplete: resolve, onabort: reject }));
    } catch {
      if (!changes) return;
      change();
      this.database = Promise.resolve(null);
      this.onFailure();
      this.onFailure = () => {};
    }
  }
}
