// The server renders all content; this swaps it in.
import { $, showError } from "./dom.js";
import { discardCharts, draw } from "./plotting.js";
import { request } from "./requests.js";

const latest = new WeakMap(); // by element, the newest request that will fill it

export async function fill(element, html) {
  const namesakes = () => [...element.querySelectorAll(`[name="${focused}"]`)];
  const focused = document.activeElement.name, place = namesakes().indexOf(document.activeElement);
  discardCharts(element);
  element.innerHTML = html;
  namesakes()[place]?.focus({ preventScroll: true });
  for (const part of element.querySelectorAll("template[data-for]")) $(`#${part.dataset.for}`).replaceChildren(part.content);
  loadParts(element);
  await draw(element);
}

export async function load(element, address, options) {
  const ticket = {};
  latest.set(element, ticket);
  element.setAttribute("aria-busy", true);
  const result = await request(address, options).then((reply) => reply.text(), (error) => error);
  if (latest.get(element) !== ticket) return;
  element.removeAttribute("aria-busy");
  if (result instanceof Error) showError(element, result);
  else await fill(element, result);
}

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
  if (!unchanged || panel.querySelector(".alert")) await load(panel, `ui/${name}${location.search}`);
}
