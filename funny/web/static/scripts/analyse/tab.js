// The Analyse tab.
import { $, showError } from "../dom.js";
import { openJob, openPrepared } from "./job.js";

export function open({ query }) {
  if (!query.has("example") && !query.has("episode")) return openJob(query.get("job"));
  return openPrepared(query).catch((error) => showError($("#status"), error));
}
