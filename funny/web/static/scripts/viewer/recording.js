// Records a visitor while a clip plays. The camera starts only after a click, and stops at the end.
import { fetchInto } from "../content.js";
import { $, on } from "../dom.js";
import { attempt } from "../problems.js";

const AFTER_MS = 3000; // recorded after the clip, where smiles say the most

async function record(button) {
  const clip = $("#stimulus"), mirror = $("#mirror"), stop = $("#stop-recording"), result = $("#reaction");
  if (!navigator.mediaDevices) throw new Error("Browsers allow the camera only over HTTPS. Upload a video instead.");
  const camera = await navigator.mediaDevices.getUserMedia({ video: { width: 640 }, audio: false }).catch(() => {
    throw new Error("The camera is missing or was not allowed. Upload a video instead.");
  });
  const recorder = new MediaRecorder(camera), pieces = [];
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  try {
    Object.assign(mirror, { srcObject: camera, hidden: false });
    await mirror.play();
    Object.assign(clip, { currentTime: 0, controls: false });
    await clip.play();
    recorder.start();
    stop.hidden = false;
    // A pause, also the one that leaving the tab causes, would put the two out of step.
    await new Promise((done) => { clip.onpause = () => setTimeout(done, clip.ended ? AFTER_MS : 0); });
    await new Promise((done) => { recorder.onstop = done; recorder.stop(); });
  } finally {
    for (const track of camera.getTracks()) track.stop();
    mirror.hidden = stop.hidden = clip.controls = true;
  }
  const body = new FormData();
  body.set("file", new Blob(pieces), "reaction.webm");
  // An attempt of its own, so that "Try again" sends this recording and does not make another.
  await attempt(button, async () => {
    await fetchInto(result, button.form.getAttribute("action"), { method: "POST", body });
    result.scrollIntoView({ block: "nearest" });
  });
}

on("click", "#stop-recording", () => $("#stimulus").pause());
on("click", "#record", async (button) => {
  button.disabled = true;
  await attempt(button, () => record(button));
  button.disabled = false;
});
