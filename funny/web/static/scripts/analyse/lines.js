// The one list of lines: its rows, their order, and the ticks that choose several at once.
import { $, $$, on } from "../dom.js";
import { job } from "./job.js";
import { togglePlaying } from "./player.js";
import { choose } from "./selection.js";

export const placeOf = (element) => Number(element.closest("[data-moment]").dataset.moment);

export function lineOf(index) {
  const row = job.items[index].querySelector(".line"), { start, end, text, speaker } = row.dataset;
  return { start: Number(start), end: Number(end), text, speaker, markup: row.outerHTML };
}

// Only a row's read-only middle is ever replaced, so its tick, its editor and the focus stay.
export function showLines(html) {
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html });
  [...fresh.content.children].forEach((item, index) => {
    const row = item.querySelector(".line"), old = job.items[index]?.querySelector(".line");
    if (!old) job.items[index] = item;
    else if (!old.isEqualNode(row)) old.replaceWith(row);
  });
  job.spans = job.items.map((item) => item.querySelector(".line").dataset)
    .map(({ start, end, text }) => ({ start: Number(start), end: Number(end), spoken: Boolean(text) }));
}

export function arrange() {
  const buttons = $$("#views button"), chosen = buttons.find(({ value }) => value === job.view) ?? buttons[0];
  if (!chosen) return;
  for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
  const search = job.search.trim().toLowerCase(), list = $("#lines"), focused = document.activeElement;
  const matches = (item) => !search || item.querySelector(".said").textContent.toLowerCase().includes(search);
  const inView = JSON.parse(chosen.dataset.places).map((place) => job.items[place]);
  const found = inView.filter(matches);
  const wanted = [...new Set([...found, ...job.items.filter((item) => item.querySelector(".editor"))])];
  if (wanted.length !== list.children.length || wanted.some((item, place) => item !== list.children[place])) {
    const top = $("#scroller").scrollTop;
    list.replaceChildren(...wanted);
    $("#scroller").scrollTop = top;
    if (list.contains(focused)) focused.focus({ preventScroll: true });
  }
  list.dataset.view = chosen.value;
  $("#caption").textContent = chosen.dataset.caption;
  $("#no-match").hidden = found.length > 0 || !inView.length;
  markSelected();
  countTicks();
}

// The list is one tab stop; the arrow keys move within it.
export function markSelected() {
  const current = job.items[job.selected], stop = current?.isConnected ? current : $("#lines > li");
  for (const item of job.items) {
    if (item.ariaCurrent !== String(item === current)) item.ariaCurrent = item === current;
    if (item.tabIndex !== (item === stop ? 0 : -1)) item.tabIndex = item === stop ? 0 : -1;
  }
}

export function reveal(index) {
  const item = job.items[index], list = $("#scroller");
  if (!item.isConnected || $("#lines .editor")) return; // What is being typed stays in sight.
  const isInSight = item.offsetTop >= list.scrollTop &&
    item.offsetTop + item.offsetHeight <= list.scrollTop + list.clientHeight;
  if (!isInSight) list.scrollTop = item.offsetTop - list.clientHeight / 3;
}

// The line that is being said, or that the audience is answering; otherwise the nearest one.
export function lineAt(time, { laughFirst = false } = {}) {
  const spans = job.spans ?? [];
  const answered = job.laughs?.find(([start, end]) => start <= time && time <= end)?.[2];
  const said = spans.findLastIndex(({ start, end, spoken }) => spoken && start <= time + 0.01 && time <= end);
  if (answered !== undefined && (laughFirst || said < 0)) return answered;
  if (said >= 0) return said;
  const distances = spans.map(({ start, end }) => Math.max(start - time, time - end, 0));
  return spans.length ? distances.lastIndexOf(Math.min(...distances)) : null;
}

const tickOf = (item) => item.querySelector(".tick");

export const ticked = () => job.items.filter((item) => tickOf(item).checked).map(placeOf);

export function tick(items, checked) {
  for (const item of items) tickOf(item).checked = checked;
  countTicks();
}

function countTicks() {
  const count = ticked().length, shown = $$("#lines > li");
  $("#transcript").classList.toggle("has-ticks", count > 0);
  for (const element of $$("[data-ticked]")) element.textContent = count;
  $("#tick-all").checked = shown.length > 0 && shown.every((item) => tickOf(item).checked);
  $("#tick-all").indeterminate = count > 0 && !$("#tick-all").checked;
}

function rearrange(choice) {
  Object.assign(job, choice);
  arrange();
  $("#scroller").scrollTop = 0;
}

on("click", "#views button", ({ value }) => rearrange({ view: value }));
on("click", "[data-shows-view]", ({ dataset }) => {
  rearrange({ view: dataset.showsView });
  $("#transcript").scrollIntoView({ block: "nearest", behavior: "smooth" });
});
on("input", "#search", ({ value }) => rearrange({ search: value }));
on("click", "#tick-all", () => (ticked().length ? tick(job.items, false) : tick($$("#lines > li"), true)));

let lastTicked = null;
on("click", "#lines .tick", (box, { shiftKey }) => {
  const items = $$("#lines > li"), item = box.closest("li");
  const ends = [items.indexOf(item), items.indexOf(shiftKey && lastTicked?.isConnected ? lastTicked : item)];
  tick(items.slice(Math.min(...ends), Math.max(...ends) + 1), box.checked);
  lastTicked = item;
});

on("click", "#lines .line", (row) => choose(placeOf(row)));

on("keydown", "#lines > li", (item, event) => {
  if (event.target.closest(".editor") || event.ctrlKey || event.metaKey || event.altKey) return;
  const items = $$("#lines > li"), playing = job.items[job.selected];
  const at = items.indexOf(playing?.isConnected ? playing : item);
  const next = items[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 }[event.key]];
  if (next) {
    if (event.shiftKey) tick([items[at], next], true);
    choose(placeOf(next));
    next.focus({ preventScroll: true });
  } else if (event.key === " ") togglePlaying();
  else if (event.key === "x") tick([items[at]], !tickOf(items[at]).checked);
  else if (event.key === "Enter") items[at].querySelector(".edit").click();
  else return;
  event.preventDefault();
});
