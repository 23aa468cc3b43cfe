// The server renders all content; this swaps it in.
import { $ } from "./dom.js";
import { discardCharts, draw } from "./plotting.js";
import { attemptIn } from "./problems.js";
import { request } from "./requests.js";

const pending = new Map(); // by element, what aborts the request that is to fill it

// The server stops its work on a request that is aborted.
function abortRequestsFor(element) {
  for (const [target, aborter] of pending) {
    if (!element.contains(target)) continue;
    aborter.abort();
    pending.delete(target);
    target.removeAttribute("aria-busy");
  }
}

export async function fill(element, html) {
  const namesakes = () => [...element.querySelectorAll(`[name="${focused}"]`)];
  const focused = document.activeElement.name, place = namesakes().indexOf(document.activeElement);
  abortRequestsFor(element);
  discardCharts(element);
  element.innerHTML = html;
  namesakes()[place]?.focus({ preventScroll: true });
  for (const part of element.querySelectorAll("template[data-for]")) $(`#${part.dataset.for}`).replaceChildren(part.content);
  loadParts(element);
  await draw(element);
}

// Fills the element with the answer, or throws and leaves it as it is. The newest request wins.
export async function fetchInto(element, address, options) {
  const aborter = new AbortController();
  pending.get(element)?.abort();
  pending.set(element, aborter);
  element.setAttribute("aria-busy", true);
  try {
    const html = await (await request(address, { ...options, signal: aborter.signal })).text();
    aborter.signal.throwIfAborted();
    await fill(element, html);
  } finally {
    if (pending.get(element) === aborter) {
      pending.delete(element);
      element.removeAttribute("aria-busy");
    }
  }
}

export const load = (element, address, options) => attemptIn(element, () => fetchInto(element, address, options));

// A part inside a closed <details> waits until that is opened.
function loadParts(root) {
  for (const part of root.querySelectorAll("[data-load]")) {
    if (part.closest("details:not([open])")) continue;
    const address = part.dataset.load;
    delete part.dataset.load;
    load(part, address).then(() => location.hash === `#${part.id}` && part.scrollIntoView());
  }
}
addEventListener("toggle", ({ target }) => loadParts(target), true);

// Opens a tab that the server renders whole from the address.
export async function loadTab({ name, panel, unchanged }) {
  if (!unchanged || panel.querySelector(":scope > .problem")) await load(panel, `ui/${name}${location.search}`);
}
