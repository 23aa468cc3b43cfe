// A video that not every browser plays starts as one frame a second. The visitor's own file takes
// its place if this browser can play that; only otherwise does the server convert it.
import { request } from "./requests.js";
import { results } from "./state.js";

const POLL_MS = 1000;
const STILLS = "Showing one frame a second";

const addresses = new WeakMap(); // by File

function addressOf(file) {
  if (!addresses.has(file)) addresses.set(file, URL.createObjectURL(file));
  return addresses.get(file);
}

// A browser that lacks the codec may still play the sound, and then reports no width.
const showsPicture = (address) => new Promise((answer) => {
  const probe = Object.assign(document.createElement("video"), { preload: "metadata", src: address });
  probe.onloadedmetadata = probe.onerror = () => {
    answer(probe.videoWidth > 0);
    probe.removeAttribute("src");
    probe.load();
  };
});

function swap(video, address) {
  const { currentTime, playbackRate, paused } = video;
  video.src = address;
  Object.assign(video, { currentTime, playbackRate });
  if (!paused) video.play().catch(() => null);
}

async function convert(video) {
  const note = video.nextElementSibling, job = `jobs/${video.dataset.job}`;
  while (video.isConnected) {
    try {
      const { fraction } = await (await request(`${job}/conversion`, { method: "POST" })).json();
      note.hidden = fraction === 1;
      if (note.hidden) return swap(video, `${job}/video.mp4`);
      note.textContent = fraction
        ? `${STILLS} while the video is converted: ${Math.floor(100 * fraction)}%`
        : `${STILLS} until the video is converted.`;
    } catch (error) {
      Object.assign(note, { hidden: false, textContent: `${STILLS}. ${error.message}` });
      if (error.status !== 0 && error.status !== 503) return; // Those two may pass.
    }
    await new Promise((done) => setTimeout(done, POLL_MS));
  }
}

addEventListener("loadstart", async ({ target: video }) => {
  if (!video.matches?.("video[data-stills]")) return;
  delete video.dataset.stills;
  const file = "ownFile" in video.dataset && results().find(({ token }) => token === video.dataset.job)?.file;
  if (!file || !await showsPicture(addressOf(file))) return convert(video);
  video.addEventListener("error", () => convert(video), { once: true }); // Decoding can still fail.
  swap(video, addressOf(file));
}, true);
