// The player: its captions, and the selection that follows it.
import { $ } from "../dom.js";
import { job } from "./job.js";
import { lineAt } from "./lines.js";
import { select } from "./selection.js";
import { drawMarkers } from "./timeline.js";
import { explainSelected } from "./why.js";

export const video = () => $("#player video");

export const togglePlaying = () => (video()?.paused ? video().play().catch(() => null) : video()?.pause());

export function addCaptions() {
  if (!video()) return;
  // innerHTML is the escaped text, which is what a cue expects.
  const cues = job.items.map((item) => item.querySelector(".spoken")).filter(Boolean)
    .map((row) => [row.dataset.start, row.dataset.end, row.querySelector(".words").innerHTML]);
  if (job.shown.captions === String(cues)) return;
  job.shown.captions = String(cues);
  const track = video().textTracks[0] ?? video().addTextTrack("captions", "Lines");
  track.mode = "showing";
  for (const cue of [...track.cues]) track.removeCue(cue);
  for (const cue of cues) track.addCue(new VTTCue(...cue));
}

// Media events do not bubble, so they are caught on the way down.
addEventListener("loadedmetadata", ({ target }) => target.classList?.toggle("sound-only", !target.videoWidth), true);
const onPlayer = (name, handle) =>
  addEventListener(name, ({ target }) => target === video() && handle(target), true);
onPlayer("loadedmetadata", (player) => { if (job.time) player.currentTime = job.time; });
onPlayer("seeked", drawMarkers);
onPlayer("pause", () => explainSelected());
onPlayer("play", function track(player) {
  drawMarkers();
  if (!player.paused && player.isConnected) requestAnimationFrame(() => track(player));
});
onPlayer("timeupdate", ({ currentTime: time, paused }) => {
  if (paused && Math.abs(time - job.time) < 0.3) return; // `choose` has put it here.
  job.time = time;
  const index = lineAt(time);
  if (index === null || index === job.selected || job.spans[index].start > time + 0.01) return;
  job.chosen = true;
  select(index);
});
