// One file on its way to the server, with its progress and a way to cancel it.
import { attempt, clearProblems } from "../problems.js";
import { refusal, unreachable } from "../requests.js";

const MEGABYTE = 1e6;

export class Upload {
  file = null; // the browser's own File
  #transfer = null;
  #answer = null; // a promise of the server's answer; null if the file has to be sent

  // `element` comes from the macro `upload`. It gets an "upload-changed" event at every change.
  constructor(element) {
    this.element = element;
    this.#part("button").onclick = () => this.clear();
  }

  choose(file) {
    this.clear();
    if (!file) return;
    this.file = file;
    this.key().catch(() => null); // The error is shown beside the file.
  }

  clear() {
    this.#transfer?.abort();
    this.#answer?.then(({ key }) => fetch(`ui/uploads/${key}`, { method: "DELETE" })).catch(() => null);
    this.file = this.#answer = null;
    this.#part(".tracks").replaceChildren();
    clearProblems(this.element);
    this.#show();
  }

  // The server no longer has it, so the next call of `key` sends it again.
  expire() {
    this.#answer = null;
  }

  // Waits until the file has arrived. Throws an AbortError if it is cancelled or fails, since
  // the visitor can already see why.
  async key() {
    if (!this.file) return null;
    let key = null;
    const arrived = await attempt(this.#part(".chosen"), async () => ({ key } = await (this.#answer ??= this.#send())));
    if (!arrived) throw new DOMException("The upload has stopped.", "AbortError");
    return key;
  }

  async #send() {
    const { file } = this, { limit, tracks } = this.element.dataset;
    this.#show(0);
    try {
      if (file.size > limit * MEGABYTE) throw new Error(`This file is larger than the limit of ${limit} MB.`);
      const answer = await this.#post(`ui/uploads?${new URLSearchParams({ name: file.name, tracks })}`);
      if (!this.#part(".tracks select")) this.#part(".tracks").innerHTML = answer.tracks;
      this.#show(1, "arrived");
      return answer;
    } catch (error) {
      await null; // `key` has stored this promise by then.
      if (error.name !== "AbortError" && file === this.file) {
        this.#answer = null;
        this.#show(0, "failed");
      }
      throw error;
    }
  }

  // Unlike fetch, XMLHttpRequest reports how much has been sent.
  #post(address) {
    return new Promise((resolve, reject) => {
      const transfer = this.#transfer = Object.assign(new XMLHttpRequest(), { responseType: "json" });
      transfer.upload.onprogress = ({ loaded, total }) => this.#show(loaded / (total || 1));
      transfer.onload = () =>
        (transfer.status === 200 ? resolve(transfer.response) : reject(refusal(transfer.status, transfer.response)));
      transfer.onerror = () => reject(unreachable());
      transfer.onabort = () => reject(new DOMException("Cancelled.", "AbortError"));
      transfer.open("POST", address);
      transfer.send(this.file);
    });
  }

  #show(fraction = 0, state = this.file ? "sending" : "empty") {
    this.element.dataset.state = state;
    this.#part(".chosen b").textContent = this.file?.name ?? "";
    this.#part(".chosen small").textContent = this.file ? size(this.file) : "";
    this.#part("progress").value = fraction;
    this.element.dispatchEvent(new Event("upload-changed", { bubbles: true }));
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }
}

const size = ({ size: bytes }) =>
  (bytes < MEGABYTE / 10 ? `${Math.ceil(bytes / 1000)} kB` : `${(bytes / MEGABYTE).toFixed(1)} MB`);

const uploads = new WeakMap();

export function uploadOf(element) {
  if (!uploads.has(element)) uploads.set(element, new Upload(element));
  return uploads.get(element);
}
