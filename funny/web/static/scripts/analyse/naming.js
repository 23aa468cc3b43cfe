// Names speakers: a key for each name, several lines at once, and renaming. Also undo and redo.
import { $, $$, on } from "../dom.js";
import { attempt } from "../problems.js";
import { change, job } from "./job.js";
import { tick, ticked } from "./lines.js";

// The ticked lines, or else the selected one, which follows the player.
function name(speaker) {
  const places = ticked().length ? ticked() : [job.selected], { items } = job;
  return attempt($("#naming"), async () => {
    await change("speakers", [...places.map((place) => ["index", place]), ["speaker", speaker]]);
    if (items === job.items) tick(places.map((place) => items[place]), false);
  });
}

on("click", "#names [name=speaker]", ({ value }) => name(value));
on("submit", "#new-name", async (form, event) => {
  event.preventDefault();
  if (!(await name(form.elements.speaker.value))) return;
  form.reset();
  job.items[job.selected]?.focus({ preventScroll: true }); // so that the next key names a line
});

on("click", "#names [name=rename]", ({ value }) => {
  const form = $("#rename");
  form.hidden = false;
  form.querySelector("b").textContent = form.elements.old.value = form.elements.new.value = value;
  form.elements.new.select();
});
on("reset", "#rename", (form) => { form.hidden = true; });
on("submit", "#rename", (form, event) => {
  event.preventDefault();
  attempt(form.elements.new, () => change("rename", new FormData(form)).then(() => form.reset()));
});

on("click", "#history button", ({ name: path }) => attempt($("#naming"), () => change(path)));

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (isTyping || event.altKey || !$("#transcript.editable")?.offsetParent) return;
  let button = null;
  if (!event.ctrlKey && !event.metaKey) button = $$("#names [data-key]").find(({ dataset }) => dataset.key === event.key);
  else if (event.key.toLowerCase() === "z") button = $(`#history [name=${event.shiftKey ? "redo" : "undo"}]`);
  if (!button) return;
  event.preventDefault();
  button.click();
});
