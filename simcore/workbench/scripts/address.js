// The question, as the page's address holds it. `workbench/address.py` knows what the names mean.

/** A bare % stays as it was typed, and a + links hosts. @param {string} text */
const decoded = (text) => new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? "";
/** @param {string} text */
const encoded = (text) => encodeURIComponent(text).replace(/%2[BCF]|%3A/g, decodeURIComponent);

export class Address {
  /** @param {string} view @param {string} scenario @param {string[][]} pairs */
  constructor(view, scenario, pairs) {
    this.view = view;
    this.scenario = scenario;
    this.pairs = pairs;
  }

  /** @param {string} text */
  static of(text) {
    const [, view, scenario, query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/s.exec(text) ?? [];
    const pairs = query.split("&").map((each) => (/^([^=]+)=(.+)$/s.exec(each) ?? []).slice(1).map(decoded));
    const named = pairs
      .filter((pair) => pair.length)
      .map(([key, value]) => [key === "metric" ? "metrics" : key, value]);
    return new Address(decoded(view) || "odds", decoded(scenario) || "datasteal", named);
  }

  toString() {
    const query = this.pairs.map((pair) => pair.map(encoded).join("=")).join("&");
    return `#/${encoded(this.view)}/${encoded(this.scenario)}${query && "?"}${query}`;
  }

  /** @param {string} key */
  every(key) {
    return this.pairs.filter((pair) => pair[0] === key).map((pair) => pair[1]);
  }

  /** @param {string} key */
  last(key) {
    return this.every(key).at(-1) ?? "";
  }

  /** It keeps its place. Nothing, or an empty text, takes it out. @param {string} key @param {string | string[] | null} value */
  with(key, value) {
    const values = [value ?? []].flat().filter(Boolean);
    const keys = new Set([...this.pairs.map((pair) => pair[0]), key]);
    const pairs = [...keys].flatMap((each) => (each === key ? values : this.every(each)).map((own) => [each, own]));
    return new Address(this.view, this.scenario, pairs);
  }
}
