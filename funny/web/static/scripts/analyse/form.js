// The form that starts an analysis. Its inputs leave it with their job, so none reaches the next.
import { $, $$, on } from "../dom.js";
import { go } from "../navigation.js";
import { attempt, clearProblems } from "../problems.js";
import { postJson } from "../requests.js";
import { remember, results } from "../state.js";
import { job } from "./job.js";
import { stopRecording } from "./recorder.js";
import { uploadOf } from "./upload.js";

const NOTHING_YET = {
  file: "Choose a file first.",
  camera: "Record a clip first.",
  microphone: "Record something first.",
  text: "Paste a script first.",
};

const fields = () => $("#order").elements;
const upload = (name) => uploadOf($(`#upload-${name}`));
const options = () => $$("#extras :is(select, textarea, [type=checkbox])");
const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value || null);

// So that two results without a file's name can be told apart.
function numbered(title) {
  const taken = new Set(results().map((result) => result.title));
  let name = title;
  for (let number = 2; taken.has(name); number++) name = `${title} ${number}`;
  return name;
}

// `uploads` are by the name of their field. Gives the new result.
export async function startJob(uploads, details) {
  const send = async () => {
    const keys = await Promise.all(Object.entries(uploads).map(async ([name, one]) => [name, await one.key()]));
    return postJson("ui/analyse", { ...details(), ...Object.fromEntries(keys) });
  };
  const answer = await send().catch((error) => {
    if (error.status !== 404) throw error;
    for (const one of Object.values(uploads)) one.expire();
    return send();
  });
  return remember(answer.job, { file: uploads.file?.file ?? null });
}

async function analyse() {
  await stopRecording();
  const source = fields().source.value, { text } = fields();
  if (source === "text" ? !text.value.trim() : !upload(source).file) throw new Error(NOTHING_YET[source]);
  const result = await (source === "text" ? analyseText(text) : analyseFile(source));
  if ($("#start").offsetParent) await go({ tab: "analyse", job: result.token }); // unless the visitor has moved on
}

async function analyseText(field) {
  const text = field.value, result = await startJob({}, () => ({ title: numbered("Your script"), text }));
  field.value = "";
  return Object.assign(result, { inputs: { source: "text", files: {}, values: { text } } });
}

async function analyseFile(source) {
  const uploads = { file: upload(source), subtitles: upload("subtitles"), script: upload("script") };
  const valuesOf = (some) => Object.fromEntries(some.map((field) => [field.name, valueOf(field)]));
  const result = await startJob(uploads, () => ({
    title: source === "file" ? uploads.file.file.name.slice(-255) : numbered("Your recording"),
    ...valuesOf([...options(), ...uploads.file.element.querySelectorAll("select")]),
  }));
  const files = { [source]: uploads.file.file, subtitles: uploads.subtitles.file, script: uploads.script.file };
  result.inputs = { source, files, values: valuesOf(options()) };
  fillIn({ source, files: { [source]: null, subtitles: null, script: null }, values: {} });
  $("#options").open = false;
  return result;
}

function fillIn({ source, files, values }) {
  fields().source.value = source;
  for (const [name, file] of Object.entries(files)) upload(name).choose(file);
  for (const field of source === "text" ? [fields().text] : options()) {
    if (field.type === "checkbox") field.checked = Boolean(values[field.name]);
    else field.value = values[field.name] ?? "";
  }
  showChoices();
}

// A closed panel hides nothing: its heading lists whatever is set in it.
function showChoices() {
  const source = fields().source.value;
  for (const pane of $$("#order [data-source]")) pane.hidden = pane.dataset.source !== source;
  $("#extras").hidden = source === "text";
  const files = ["subtitles", "script"].map((name) => upload(name).file?.name);
  const set = options().filter((field) => $("#options").contains(field) && valueOf(field))
    .map((field) => field.dataset.summary ?? field.selectedOptions[0].text);
  $("#options summary small").textContent = [...files, ...set].filter(Boolean).join(" · ");
}

on("change", "#order", (form, { target }) => {
  if (target.type === "file") {
    uploadOf(target.closest(".upload")).choose(target.files[0]);
    target.value = "";
  }
  if (target.name === "source") stopRecording();
  clearProblems($("#send"));
  showChoices();
});
on("upload-changed", "#order", showChoices);
on("submit", "#order", (form, event) => {
  event.preventDefault();
  const button = $("#analyse");
  attempt(button, async () => {
    button.disabled = true;
    await analyse().finally(() => { button.disabled = false; });
  });
});
on("click", "#again", async () => {
  const { inputs } = job;
  await go({ tab: "analyse" });
  fillIn(inputs);
});
