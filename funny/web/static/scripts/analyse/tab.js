// The Analyse tab. Its address names a result, or a tool; with neither, it shows the form.
import { load } from "../content.js";
import { $, $$ } from "../dom.js";
import { attemptIn } from "../problems.js";
import "./clips.js";
import { openComparison } from "./compare.js";
import "./editor.js";
import "./form.js";
import { job, openJob, openPrepared } from "./job.js";
import "./naming.js";
import { stopRecording } from "./recorder.js";
import { chooseWhenShown } from "./selection.js";

const TOOLS = ["compare", "writer"];

export async function open({ query, panel, unchanged }) {
  const isPrepared = query.has("example") || query.has("episode");
  await attemptIn(panel, () => {
    if (isPrepared || query.has("job")) showOnly("result");
    return isPrepared ? openPrepared(query) : openJob(query.get("job"));
  });
  if (location.search && `?${query}` !== `?${new URLSearchParams(location.search)}`) return;
  const tool = TOOLS.find((name) => name === query.get("tool"));
  showOnly(job.token ? "result" : tool ?? "start");
  if (!job.token && !tool) load($("#real-examples"), "ui/examples");
  if (tool === "compare") openComparison();
  if (query.has("line") && job.token && !unchanged) chooseWhenShown(Number(query.get("line")));
}

function showOnly(name) {
  if (name !== "start") stopRecording();
  for (const part of ["start", "result", ...TOOLS]) $(`#${part}`).hidden = part !== name;
  for (const link of $$("#tools a")) link.setAttribute("aria-current", link.dataset.tool === name);
}
