// Follows the open result, asking for its parts until nothing is at work.
import { $, on } from "../dom.js";
import { go } from "../navigation.js";
import { attempt, attemptIn } from "../problems.js";
import { request } from "../requests.js";
import { cancel, onChange, open, opened as job, remember, remove, resultFor, sync, whenFinished } from "../state.js";
import { clear, show } from "./results.js";

const RETRY_MS = 2000;

export { job };

let openings = 0, polls = 0; // Of each, only the newest counts.
let changes = Promise.resolve();

export const openJob = (token) => display(remember(token));

export async function openPrepared(query, untilFinished) {
  const kind = query.has("example") ? "example" : "episode";
  if (job.address?.[kind] !== query.get(kind)) display(null);
  const opening = ++openings, result = await resultFor(query);
  if (opening !== openings) return;
  await display(result);
  if (untilFinished) await whenFinished(result);
}

async function display(result) {
  openings++;
  if (result?.token === job.token) return;
  polls++;
  open(result);
  clear();
  if (!result) return;
  scrollTo(0, 0);
  await refresh();
}

export async function refresh() {
  if (!job.token) return;
  const poll = ++polls, started = performance.now();
  const again = (delay) => setTimeout(() => poll === polls && refresh(), delay);
  const view = await request(`jobs/${job.token}?version=${job.shownVersion}`)
    .then((reply) => reply.json()).catch((error) => error);
  if (poll !== polls) return;
  if (view.status === 404) return sync();
  await attemptIn($("#activity"), () => {
    if (view instanceof Error) throw new Error(`${view.message} Trying again…`);
    show(view);
  });
  if (view instanceof Error) return again(RETRY_MS); // A phone that was locked finds its job again.
  if (view.working) again(Math.max(200, 3 * (performance.now() - started)));
  if (view.working !== job.working || job.expiring) sync();
}

// Sends a change to the open result. Changes reach the server in the order in which they were made.
export function change(path, fields = []) {
  const address = `jobs/${job.token}/${path}`, body = new URLSearchParams(fields);
  const sent = changes.then(() => request(address, { method: "POST", body }));
  changes = sent.catch(() => null);
  return sent.then(refresh);
}

onChange(() => {
  if (job.expired) $("#cancel").hidden = $("#delete").hidden = true;
  else if (job.shownVersion >= 0 && job.version > job.shownVersion && !job.working) refresh(); // changed in another window
});

on("click", "#cancel, #stop-llm", (button) => attempt(button, () => cancel(job).then(refresh)));
on("click", "#delete", (button) => {
  if (!confirm("Delete this result and its files from the server?")) return;
  attempt(button, () => remove(job).then(() => go({ tab: "analyse" }, { replace: true })));
});
