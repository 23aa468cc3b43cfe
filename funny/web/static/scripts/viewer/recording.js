// Records a visitor while a clip plays. The camera starts only after a click, and stops at the end.
import { load } from "../content.js";
import { $, showError } from "../dom.js";

const AFTER_MS = 3000; // recorded after the clip, where smiles say the most

async function record(button) {
  const clip = $("#stimulus"), mirror = $("#mirror"), result = $("#reaction");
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
    $("#stop-recording").hidden = false;
    // A pause, also the one that leaving the tab causes, would put the two out of step.
    await new Promise((done) => { clip.onpause = () => setTimeout(done, clip.ended ? AFTER_MS : 0); });
    await new Promise((done) => { recorder.onstop = done; recorder.stop(); });
  } finally {
    for (const track of camera.getTracks()) track.stop();
    mirror.hidden = $("#stop-recording").hidden = clip.controls = true;
  }
  const body = new FormData();
  body.set("file", new Blob(pieces), "reaction.webm");
  await load(result, button.form.getAttribute("action"), { method: "POST", body });
  result.scrollIntoView({ block: "nearest" });
}

addEventListener("click", async ({ target }) => {
  if (target.id === "stop-recording") $("#stimulus").pause();
  if (target.id !== "record") return;
  target.disabled = true;
  await record(target).catch((error) => showError($("#reaction"), error));
  target.disabled = false;
});
