// Asks for the scores of the lines in view, one episode at a time, and stops when they leave it.
import { load } from "../content.js";
import { showError } from "../dom.js";
import { request } from "../requests.js";
import { whenInView } from "./watching.js";

const MAX_LINES = 40;
const NEAR = 40n; // Lines this close are read in one passage, so they cost little more than one.

const inView = new Set();
let asking = null; // the elements that a request is out for, and how to stop it

whenInView("[data-unscored]", (element, isInView) => {
  if (isInView && element.dataset.unscored) inView.add(element);
  else inView.delete(element);
  if (asking && !asking.elements.some((one) => inView.has(one))) asking.controller.abort();
  queueMicrotask(askNext);
});

async function askNext() {
  if (asking || !inView.size) return;
  const first = [...inView].find((element) => element.dataset.again) ?? [...inView][0];
  const distance = (element) => BigInt(element.dataset.unscored) - BigInt(first.dataset.unscored);
  const elements = [...inView].filter((one) => -NEAR < distance(one) && distance(one) < NEAR).slice(0, MAX_LINES);
  const ids = elements.map((element) => element.dataset.unscored), controller = new AbortController();
  asking = { elements, controller };
  try {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, signal: controller.signal };
    const parts = await (await request("ui/scores", { ...options, body: JSON.stringify(ids) })).json();
    for (const element of elements) settle(element, parts[element.dataset.unscored]);
  } catch (error) {
    if (!controller.signal.aborted) for (const element of elements) settle(element, null, error);
  }
  asking = null;
  askNext();
}

function settle(element, parts, error = new Error("That line could not be scored.")) {
  const { again, part } = element.dataset;
  inView.delete(element);
  delete element.dataset.unscored;
  if (parts && again) load(element, again);
  else if (parts) element.outerHTML = parts[part];
  else if (again) showError(element.querySelector(".waiting"), error);
  else Object.assign(element, { textContent: "–", title: error.message });
}
