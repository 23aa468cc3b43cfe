// Records with the camera or the microphone. What is recorded becomes that source's upload.
import { $, on } from "../dom.js";
import { attempt } from "../problems.js";
import { uploadOf } from "./upload.js";

let recorder = null, recording = Promise.resolve();

// Waits until what was recorded is in the form.
export function stopRecording() {
  if (recorder?.state === "recording") recorder.stop();
  return recorder ? recording : null;
}

// Gives the stream, or throws a sentence that says what stands in the way. `device` is its name.
export async function openDevice(device, constraints) {
  if (!navigator.mediaDevices) throw new Error(`Browsers allow the ${device} only over HTTPS. Upload a file instead.`);
  return navigator.mediaDevices.getUserMedia(constraints).catch(({ name }) => {
    const reasons = {
      NotAllowedError: `The ${device} is blocked. Allow it for this site, beside the address, and try again.`,
      NotFoundError: `No ${device} was found.`,
    };
    throw new Error(reasons[name] ?? `The ${device} did not start; another program may be using it.`);
  });
}

async function record(pane) {
  const isCamera = pane.dataset.source === "camera", player = pane.querySelector("video");
  const stream = await openDevice(isCamera ? "camera or microphone" : "microphone", { audio: true, video: isCamera });
  const pieces = [], started = Date.now();
  const showTime = () => { pane.querySelector("time").textContent = clock((Date.now() - started) / 1000); };
  const ticking = setInterval(showTime, 250);
  try {
    if (!pane.offsetParent) return; // The visitor left while the browser was asking.
    recorder = new MediaRecorder(stream);
    recorder.ondataavailable = ({ data }) => pieces.push(data);
    pane.classList.add("recording");
    showTime();
    Object.assign(player, { srcObject: stream, muted: true, controls: false, hidden: !isCamera });
    player.play().catch(() => null);
    await new Promise((onstop) => Object.assign(recorder, { onstop }).start());
  } finally {
    recorder = player.srcObject = null;
    clearInterval(ticking);
    pane.classList.remove("recording");
    for (const track of stream.getTracks()) track.stop();
  }
  const type = pieces[0]?.type ?? "", name = `Your recording.${type.includes("mp4") ? "mp4" : "webm"}`;
  uploadOf(pane.querySelector(".upload")).choose(new File(pieces, name, { type }));
}

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function preview(pane) {
  const player = pane.querySelector("video"), { file } = uploadOf(pane.querySelector(".upload"));
  if (player.file === file || player.srcObject) return;
  URL.revokeObjectURL(player.src);
  Object.assign(player, { file, hidden: !file, muted: false, controls: true });
  if (!file) return player.pause();
  player.src = URL.createObjectURL(file);
  // A fresh recording states no length; the browser finds it when asked for a time past the end.
  player.addEventListener("loadedmetadata", () => {
    if (Number.isFinite(player.duration)) return;
    player.addEventListener("seeked", () => { player.currentTime = 0; }, { once: true });
    player.currentTime = Number.MAX_SAFE_INTEGER;
  }, { once: true });
}

on("upload-changed", ".recorder", preview);
on("click", ".recorder .record", async (button) => {
  button.disabled = true;
  await (recording = attempt(button, () => record(button.closest(".recorder"))));
  button.disabled = false;
});
on("click", ".recorder .stop", stopRecording);
addEventListener("navigated", () => $("#tab-analyse").hidden && stopRecording());
