// The row of a visitor's results above the Analyse and Viewer tabs, and the warning of an expiry.
import { $, $$, on } from "./dom.js";
import { attempt } from "./problems.js";
import { keep, onChange, opened, rendered } from "./state.js";

let shown = "";

function show() {
  if (!$("#shelf")) return;
  if (shown !== (rendered.shelf ?? "")) $("#shelf").innerHTML = shown = rendered.shelf;
  for (const link of $$("#shelf a")) {
    const query = new URLSearchParams(link.search);
    query.set("tab", $("#tab-viewer").hidden ? "analyse" : "viewer");
    link.setAttribute("href", `?${query}`);
    link.setAttribute("aria-current", link.dataset.token === opened.token);
  }
  $("#expiring").hidden = !opened.expiring;
  $("#expired").hidden = !opened.expired;
  $("#reopen").hidden = !opened.address || "job" in opened.address;
  $("#reopen").setAttribute("href", location.search);
}

onChange(show);
addEventListener("navigated", show);
on("click", "#keep", (button) => attempt(button, () => keep(opened)));
