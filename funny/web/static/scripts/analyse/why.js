// "Why this score?". It stays on its line while the clip plays, and keeps the words that were tried.
import { load } from "../content.js";
import { $, on } from "../dom.js";
import { job } from "./job.js";
import { lineOf } from "./lines.js";
import { video } from "./player.js";

export async function explainSelected({ byVisitor = false } = {}) {
  if (!$("#why-box").open || (job.selected ?? null) === null) return;
  const { shown, tried } = job;
  const isInUse = video()?.paused === false || tried.has(shown.whyIndex) || $("#why").contains(document.activeElement);
  const index = byVisitor || !isInUse ? job.selected : shown.whyIndex ?? job.selected;
  const { text } = lineOf(index);
  if (tried.get(index)?.trim() === text) tried.delete(index);
  const content = `${index} ${job.items[index].querySelector(".score").textContent} ${text}`;
  if (shown.why === content) return;
  Object.assign(shown, { why: content, whyIndex: index });
  const loaded = await load($("#why"), `jobs/${job.token}/moments/${index}/why`);
  if (!loaded || !tried.has(index)) return;
  $("#why textarea").value = tried.get(index);
  $("#why form").requestSubmit();
}

on("click", "#open-why", () => {
  $("#why-box").open = true;
  explainSelected({ byVisitor: true });
  $("#why-box").scrollIntoView({ behavior: "smooth" });
});
on("input", "#why textarea", ({ value, form }) => job.tried.set(Number(form.dataset.index), value));
addEventListener("toggle", ({ target }) => target.id === "why-box" && explainSelected({ byVisitor: true }), true);
