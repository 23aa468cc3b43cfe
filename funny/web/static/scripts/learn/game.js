// The guessing game. Its tally outlasts a reload, for as long as the browser's tab is open.
import { fetchInto, load } from "../content.js";
import { $, $$, on } from "../dom.js";
import { attempt } from "../problems.js";

const STORED = "funny-tally", QUESTION = "ui/learn/guess";

export function startGame(board) {
  new MutationObserver(store).observe(board, { childList: true });
  return load(board, QUESTION, { method: "POST", body: new URLSearchParams(stored()) });
}

// A browser may refuse storage. The tally then lasts until a reload.
function stored() {
  try {
    return sessionStorage.getItem(STORED) ?? "";
  } catch {
    return "";
  }
}

function store() {
  if (!$("#guess .tally")) return;
  try {
    sessionStorage.setItem(STORED, new URLSearchParams($$("#guess .tally input").map(({ name, value }) => [name, value])));
  } catch {}
}

on("click", "#new-game", (button) => attempt(button, () => fetchInto($("#guess"), QUESTION)));
