// The owner's corrections of an indexed episode's speakers.
import { $ } from "../dom.js";
import { attempt } from "../problems.js";
import { postJson } from "../requests.js";

function changes(form) {
  if (form.matches("#rename-speaker")) return Object.fromEntries(new FormData(form));
  const changed = [...form.querySelectorAll("input")].filter((input) => input.value !== input.defaultValue);
  return Object.fromEntries(changed.map((input) => [input.name, input.value]));
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("#speakers form")) return;
  event.preventDefault();
  attempt(form.querySelector(".controls button"), async () => {
    const hasUnsavedNames = Object.keys(changes($("#name-lines"))).length > 0;
    if (form.matches("#rename-speaker") && hasUnsavedNames) throw new Error("Save the names above first.");
    await postJson(form.getAttribute("data-address"), changes(form));
    dispatchEvent(new Event("library-changed"));
  });
});

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches?.("#name-lines input")) return;
  const next = event.target.parentElement.nextElementSibling?.querySelector("input");
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
});

addEventListener("click", ({ target }) => {
  if (!target.matches?.("#name-lines [data-seek]")) return;
  $("#row video").currentTime = Number(target.dataset.seek);
  $("#row video").play().catch(() => {});
  target.nextElementSibling.focus();
});
