// Follows the open job, asking for its parts until nothing is at work.
import { fill } from "../content.js";
import { $, showError } from "../dom.js";
import { request } from "../requests.js";
import { show } from "./results.js";

const RETRY_MS = 2000;

export let job = {};

// An example or an indexed episode becomes a job, which the address then names.
export async function openPrepared(query, untilFinished) {
  const { job: token } = await (await request(`jobs?${query}`, { method: "POST" })).json();
  history.replaceState(null, "", location.search.replace(/(example|episode)=[^&]*/, `job=${token}`));
  await openJob(token);
  while (untilFinished && job.token === token && !job.finished) await new Promise((go) => setTimeout(go, 200));
}

export async function openJob(token) {
  if (!token || token === job.token || !/^[\w-]+$/.test(token)) return;
  if (job.token) fetch(`jobs/${job.token}/cancel`, { method: "POST" });
  job = { token, version: -1, shown: {}, selected: null, chosen: false, time: 0, polls: 0 };
  $("#results").hidden = true;
  for (const id of ["player", "timeline", "moment", "why"]) fill($(`#${id}`), "");
  await follow(job);
  $("#status").scrollIntoView();
}

export function refresh() {
  job.why = null;
  return follow(job);
}

async function follow(mine) {
  const poll = ++mine.polls, started = performance.now();
  const view = await request(`jobs/${mine.token}?version=${mine.version}`)
    .then((reply) => reply.json()).catch((error) => error);
  if (mine !== job || poll !== mine.polls) return;
  const again = (delay) => setTimeout(() => poll === mine.polls && follow(mine), delay);
  if (view instanceof Error) {
    mine.shown.status = null;
    showError($("#status"), view);
    $("#cancel").hidden = true;
    return view.status === 404 || again(RETRY_MS); // A phone that was locked finds its job again.
  }
  show(view);
  if (view.working) again(Math.max(200, 3 * (performance.now() - started)));
}

addEventListener("click", ({ target }) => {
  if (target.id === "cancel") fetch(`jobs/${job.token}/cancel`, { method: "POST" });
});
