// Compare nights. The address names the results, and the table follows once all are analysed.
import { fill, load } from "../content.js";
import { $, $$, copyOf, on } from "../dom.js";
import { go } from "../navigation.js";
import { attempt } from "../problems.js";
import { onChange, remember, rendered } from "../state.js";
import { startJob } from "./form.js";
import { uploadOf } from "./upload.js";

let listed = null, compared = null;

const chosen = () => new URLSearchParams(location.search).getAll("night");
const compare = (tokens) =>
  go([["tab", "analyse"], ["tool", "compare"], ...tokens.map((token) => ["night", token])], { replace: true });

export function openComparison() {
  compared = null;
  show();
}

function show() {
  if (!$("#compare")?.offsetParent) return;
  if (listed !== rendered.nights) fill($("#nights"), (listed = rendered.nights) ?? "");
  const nights = chosen().map((token) => remember(token)).filter(Boolean);
  for (const box of $$("#nights input")) box.checked = chosen().includes(box.value);
  const isWaiting = nights.some((night) => !night.finished && !night.expired);
  $("#compare-waits").hidden = !isWaiting;
  const wanted = isWaiting || nights.length < 2 ? "" : String(chosen());
  if (wanted === compared) return;
  compared = wanted;
  fill($("#comparison"), "");
  const body = new URLSearchParams(nights.map(({ token }) => ["night", token]));
  if (wanted) load($("#comparison"), "ui/compare", { method: "POST", body });
}

// Begins the upload, and gives a function that starts its analysis.
function add(file) {
  const element = $("#night-uploads").appendChild(copyOf("#night-upload")), upload = uploadOf(element);
  upload.choose(file);
  element.addEventListener("upload-changed", () => upload.file || element.remove());
  return () => attempt(element.querySelector(".tracks"), async () => {
    if (!upload.file) return;
    const { token } = await startJob({ file: upload }, () => ({ title: file.name.slice(-255) }));
    upload.clear();
    if ($("#compare").offsetParent) await compare([...chosen(), token]);
  });
}

onChange(show);
on("change", "#nights input", ({ checked, value }) =>
  compare(checked ? [...chosen(), value] : chosen().filter((token) => token !== value)));
on("change", "#more-nights", async (input) => {
  const starts = [...input.files].map(add);
  input.value = "";
  for (const start of starts) await start(); // in turn, so that the nights keep their order
});
