// The Viewer tab, for the result that is open. One that is still running is shown when it is done.
import { openJob, openPrepared } from "../analyse/job.js";
import { fetchInto } from "../content.js";
import { $ } from "../dom.js";
import { attemptIn } from "../problems.js";
import { opened, whenFinished } from "../state.js";
import "./recording.js";

let openings = 0; // Only the newest counts.

export async function open({ query, panel }) {
  const opening = ++openings;
  await attemptIn(panel, async () => {
    await (query.has("example") || query.has("episode") ? openPrepared(query) : openJob(query.get("job")));
    await show(panel, opened, opening);
  });
}

async function show(panel, result, opening) {
  if (opening !== openings) return;
  // A measured reaction stays for as long as its clip is the open one.
  const isShown = result.token && $("#stimulus")?.dataset.job === result.token;
  if (isShown && !panel.hasAttribute("aria-busy")) return;
  await fetchInto(panel, `ui/viewer?job=${result.token ?? ""}`);
  if (!panel.querySelector(".working")) return;
  whenFinished(result).then(() => attemptIn(panel, () => show(panel, result, opening)));
}
