// What Gradio's inputs call; see tabs/form.py.
import { go } from "../navigation.js";
import { request } from "../requests.js";

export function showJob(job) {
  if (job) go({ tab: "analyse", job });
}

let newest;

// A slow answer about an earlier file gives way to that about the present one.
export async function trackChoices(file) {
  const body = new URLSearchParams({ path: file?.path ?? "" });
  newest = request("ui/tracks", { method: "POST", body }).then((reply) => reply.json());
  await newest;
  return newest;
}
