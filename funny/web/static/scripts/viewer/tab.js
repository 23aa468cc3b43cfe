// The Viewer tab, for the job that is open.
import { job, openJob, openPrepared } from "../analyse/job.js";
import { load } from "../content.js";
import { $ } from "../dom.js";
import "./recording.js";

let shown;

export async function open({ query, panel }) {
  await (query.has("example") ? openPrepared(query, true) : openJob(query.get("job")));
  if (shown === job.token && $("#stimulus")) return;
  shown = job.token;
  await load(panel, `ui/viewer?job=${shown ?? ""}`);
}
