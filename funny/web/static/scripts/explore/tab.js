// The Explore tab. Each part is loaded again only when its share of the address changes.
import { load } from "../content.js";
import { $ } from "../dom.js";
import "./controls.js";
import "./gallery.js";
import "./scores.js";
import "./speakers.js";

const NOT_FOR_FILTERS = ["row", "page", "search", "sort", "descending", "gallery"];

const loaded = new WeakMap(); // by element, the address that it shows

function without(names) {
  const query = new URLSearchParams(location.search);
  for (const name of ["tab", "__theme", ...names]) query.delete(name);
  return query;
}

async function show(element, address) {
  if (loaded.get(element) === address && !element.querySelector(":scope > .problem")) return;
  loaded.set(element, address);
  await load(element, address);
  // What an earlier address showed would pass for the answer to this one.
  const problem = element.querySelector(":scope > .problem");
  if (problem && element.id !== "filters") element.replaceChildren(problem);
}

export async function open({ panel }) {
  if (!$("#found")) await load(panel, "ui/explore/frame");
  if (!$("#found")) return;
  const query = new URLSearchParams(location.search), row = query.get("row");
  const search = $("#line-filters [name=search]");
  if (search.value.trim() !== (query.get("search") ?? "")) search.value = query.get("search") ?? "";
  const narrowed = [...without(NOT_FOR_FILTERS)].length;
  $("#more-filters").textContent = narrowed ? `Filters (${narrowed})` : "Filters";
  $("#row").hidden = !row;
  $("#row video")?.pause();
  await Promise.all([
    show($("#filters"), `ui/explore/filters?${without(NOT_FOR_FILTERS)}`),
    show($("#found"), `ui/explore?${without(["row"])}`),
    row && show($("#row"), `ui/rows/${encodeURIComponent(row)}`),
  ]);
  const now = new URLSearchParams(location.search).get("row");
  for (const link of panel.querySelectorAll("[data-line]")) link.setAttribute("aria-current", link.dataset.line === now);
}

// After the owner has changed the library.
addEventListener("library-changed", () => {
  for (const part of ["#filters", "#found", "#row"]) loaded.delete($(part));
  open({ panel: $("#tab-explore") });
});
