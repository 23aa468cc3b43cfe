// Tabs and links. The address says what is shown.
import { $ } from "./dom.js";
import { opened } from "./state.js";

const lastAddress = {}; // by tab, so that each one is as it was left
let openers = {}; // by tab, the function that shows it

export function startNavigation(byTab) {
  openers = byTab;
  addEventListener("popstate", route);
  setTimeout(route);
}

export function go(parameters, { hash = "", replace = false } = {}) {
  const query = new URLSearchParams(parameters);
  const theme = new URLSearchParams(location.search).get("__theme");
  if (theme) query.set("__theme", theme);
  history[replace ? "replaceState" : "pushState"](null, "", `?${query}${hash}`);
  return route();
}

async function route() {
  const query = new URLSearchParams(location.search);
  const links = [...document.querySelectorAll("#tabs a")];
  const names = links.map((link) => link.getAttribute("aria-controls").slice(4));
  const tab = names.includes(query.get("tab")) ? query.get("tab") : "analyse";
  links.forEach((link, place) => {
    link.setAttribute("aria-selected", names[place] === tab);
    $(`#tab-${names[place]}`).hidden = names[place] !== tab;
  });
  for (const video of document.querySelectorAll("[hidden] video")) video.pause();
  dispatchEvent(new Event("navigated"));
  const panel = $(`#tab-${tab}`), unchanged = lastAddress[tab] === location.search;
  lastAddress[tab] = location.search;
  await openers[tab]({ name: tab, query, panel, unchanged });
  dispatchEvent(new Event("resize"));
  if (/^#\w+$/.test(location.hash)) $(location.hash)?.scrollIntoView();
}

addEventListener("click", (event) => {
  const link = event.target.closest?.('#app a[href^="?"]') ?? event.target.closest?.("tr")?.querySelector("a.opens");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { search, searchParams, hash } = new URL(link.href);
  const tab = searchParams.get("tab");
  if (link.hasAttribute("data-follows-result")) go({ tab, ...opened.address });
  else go((link.role === "tab" && lastAddress[tab]) || search, { hash });
});
