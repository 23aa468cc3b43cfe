// Plays a stretch of a recording. A media fragment would stop late, and so give a laugh away.
import { $$, on } from "../dom.js";
import { attempt } from "../problems.js";

addEventListener("loadedmetadata", ({ target }) => {
  if (target.matches?.(".excerpt video")) target.hidden = !target.videoWidth;
}, true);

on("click", ".excerpt button", (button) => {
  const video = button.parentElement.querySelector("video"), wasPlaying = !video.paused;
  for (const other of $$(".excerpt video")) other.pause();
  if (!wasPlaying) attempt(button, () => play(video, button));
});

async function play(video, button) {
  const until = Number(button.dataset.until ?? Infinity);
  if (video.error) video.load();
  video.currentTime = Number(button.dataset.from);
  await video.play().catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The recording cannot be played.");
  });
  button.setAttribute("aria-pressed", true);
  const watch = setInterval(() => {
    if (video.currentTime >= until) video.pause();
    if (!video.paused) return;
    clearInterval(watch);
    button.removeAttribute("aria-pressed");
  }, 15);
}
