// The list of lines, by mouse and by keyboard.
import { $ } from "../dom.js";
import { video } from "./player.js";
import { choose } from "./selection.js";

export const lines = () => [...document.querySelectorAll("#lines [data-moment]")];

export function showLines(html) {
  const top = $("#lines")?.scrollTop ?? 0, focused = document.activeElement.closest("#lines [data-moment]");
  $("#transcript").innerHTML = html;
  $("#lines").scrollTop = top;
  lines()[focused?.dataset.moment]?.focus({ preventScroll: true });
}

export function nearestLine(time) {
  const distance = ({ dataset }) => Math.max(dataset.start - time, time - dataset.end, 0);
  return lines().reduce((a, b) => (a && distance(a) < distance(b) ? a : b), null);
}

addEventListener("click", (event) => {
  const row = event.target.closest?.("[data-moment]");
  if (!row) return;
  choose(row);
  if (event.detail) $("#moment").scrollIntoView({ block: "nearest" });
});

addEventListener("keydown", (event) => {
  if (!event.target.closest?.("#lines")) return;
  const all = lines(), at = all.indexOf(event.target);
  const next = all[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: all.length - 1 }[event.key]];
  if (next) { choose(next); next.focus(); }
  else if (event.key === " " && video()) video().paused ? video().play() : video().pause();
  else return;
  event.preventDefault();
});
