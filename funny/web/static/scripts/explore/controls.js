// Explore's form and links. Each changes only its own parameters of the address as it is now,
// so that a link which was drawn before the last keystroke cannot undo it.
import { $ } from "../dom.js";
import { NARROWER } from "../filters.js";
import { go } from "../navigation.js";

const TYPING_MS = 350;

let typing = null;

function change(values, options) {
  const query = new URLSearchParams(location.search);
  query.set("tab", "explore");
  for (const [name, value] of Object.entries(values)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  return go(query, options);
}

function applySearch() {
  clearTimeout(typing);
  const search = $("#line-filters [name=search]")?.value.trim();
  const before = new URLSearchParams(location.search).get("search") ?? "";
  if (search === undefined || search === before || $("#tab-explore").hidden) return;
  change({ search, page: "", row: "" }, { replace: Boolean(before && search) });
}

addEventListener("input", ({ target }) => {
  if (!target.matches?.("#line-filters [name=search]")) return;
  clearTimeout(typing);
  typing = setTimeout(applySearch, TYPING_MS);
});

addEventListener("submit", (event) => {
  if (!event.target.matches("#line-filters")) return;
  event.preventDefault();
  applySearch();
});

addEventListener("change", ({ target }) => {
  if (!target.matches?.("#filters [name]") || !target.reportValidity()) return;
  applySearch();
  const narrower = NARROWER[target.name]?.concat("within") ?? [];
  const value = target.type === "checkbox" && !target.checked ? "" : target.value;
  change({ ...Object.fromEntries(narrower.map((name) => [name, ""])), [target.name]: value, page: "", row: "" });
});

// On the way down, before the link is followed.
addEventListener("click", async (event) => {
  const { target } = event;
  if (target.id === "more-filters") return target.setAttribute("aria-expanded", target.ariaExpanded !== "true");
  const link = target.closest?.("a") ?? target.closest?.("#found tr")?.querySelector("a.opens");
  if (!link) return;
  applySearch();
  if (link.matches("#found [download]")) link.search = location.search;
  if (!link.matches("#tab-explore [data-changes]") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  const { searchParams, hash } = new URL(link.href), wasOpen = $("#found [data-line][aria-current=true]");
  const own = link.dataset.changes.split(" ").map((name) => [name, searchParams.get(name)]);
  await change({ row: "", ...Object.fromEntries(own) }, { hash });
  if (hash === "#row") $("#row").focus({ preventScroll: true });
  if (link.id === "close-row") wasOpen?.focus();
}, true);
