// The cards of the gallery. A card is a picture until it is played.
import { whenInView } from "./watching.js";

let posters = Promise.resolve();

// One at a time: a clip's first poster has to be made, and must not hold up the rest of the page.
whenInView(".gallery [data-poster]", (button, isInView) => {
  if (!isInView) return;
  posters = posters.then(async () => {
    if (!button.isConnected || button.firstChild) return;
    const image = Object.assign(new Image(), { alt: "", src: button.dataset.poster });
    await image.decode().then(() => button.replaceChildren(image), () => {});
  });
});

addEventListener("click", ({ target }) => {
  const button = target.closest?.(".gallery .play");
  if (!button) return;
  const { video: src, poster } = button.dataset;
  const video = Object.assign(document.createElement("video"), { src, poster, controls: true, playsInline: true });
  button.replaceWith(video);
  video.focus({ preventScroll: true });
  video.play().catch(() => {}); // Its own controls show what went wrong.
  // A line that has played to its end becomes a card again, ready to be played from its start.
  const end = Number(src.split("#t=")[1].split(",")[1] ?? Infinity);
  video.addEventListener("pause", () => {
    if (video.ended || video.currentTime >= end) video.replaceWith(button);
  });
});

addEventListener("play", ({ target }) => {
  if (!target.closest?.("#tab-explore")) return;
  for (const video of document.querySelectorAll("#tab-explore video")) if (video !== target) video.pause();
}, true);
