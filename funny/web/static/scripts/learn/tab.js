// The Learn tab. It is loaded once, so that a round waits while the visitor is on another tab.
import { fetchInto } from "../content.js";
import { $ } from "../dom.js";
import { attemptIn } from "../problems.js";
import "./excerpts.js";
import { startGame } from "./game.js";

export async function open({ panel }) {
  if ($("#guess")) return;
  await attemptIn(panel, async () => {
    await fetchInto(panel, "ui/learn");
    await startGame($("#guess"));
  });
}
