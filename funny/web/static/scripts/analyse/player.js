// The player: its captions, and the selection that follows it.
import { $ } from "../dom.js";
import { job } from "./job.js";
import { lines } from "./lines.js";
import { select } from "./selection.js";
import { drawMarkers } from "./timeline.js";

export const video = () => $("#player video");

export function addCaptions() {
  if (!video() || job.captions === job.shown.transcript) return;
  job.captions = job.shown.transcript;
  const track = video().textTracks[0] ?? video().addTextTrack("captions", "Lines");
  track.mode = "showing";
  for (const cue of [...track.cues]) track.removeCue(cue);
  for (const line of document.querySelectorAll("#lines .spoken")) {
    // innerHTML is the escaped text, which is what a cue expects.
    track.addCue(new VTTCue(line.dataset.start, line.dataset.end, line.querySelector(".words").innerHTML));
  }
}

// Media events do not bubble, so they are caught on the way down.
addEventListener("loadedmetadata", ({ target }) => target.classList?.toggle("sound-only", !target.videoWidth), true);
const onPlayer = (name, handle) =>
  addEventListener(name, ({ target }) => target === video() && handle(target), true);
onPlayer("loadedmetadata", (player) => { if (job.time) player.currentTime = job.time; });
onPlayer("seeked", drawMarkers);
onPlayer("play", function track(player) {
  drawMarkers();
  if (!player.paused && player.isConnected) requestAnimationFrame(() => track(player));
});
onPlayer("timeupdate", ({ currentTime: time, paused }) => {
  const line = !paused && lines().findLast(({ dataset }) => dataset.start <= time + 0.01);
  if (!line || Number(line.dataset.moment) === job.selected) return;
  job.chosen = true;
  select(Number(line.dataset.moment));
});
