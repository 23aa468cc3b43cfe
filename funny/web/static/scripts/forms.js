// Our own forms. Their attributes say what sending one does:
//   data-tab          puts its fields into the address of that tab
//   data-into         shows the answer in that element, and not in the form's <output>
//   data-live         sends at every change
//   data-download     saves the answer as a file
//   data-changes-job  shows the open job afresh
import { load } from "./content.js";
import { $, showError } from "./dom.js";
import { refresh } from "./analyse/job.js";
import { go } from "./navigation.js";
import { request } from "./requests.js";

async function submit(form, button) {
  const fields = new FormData(form, button);
  const tab = form.getAttribute("data-tab"); // A field named "dataset" hides form.dataset.
  if (tab) return go([["tab", tab], ...[...fields].filter(([, value]) => value)]);
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const target = form.dataset.into ? $(form.dataset.into) : form.querySelector("output");
  const options = { method: "POST", body: fields };
  const changesJob = "changesJob" in form.dataset || (button && "changesJob" in button.dataset);
  if (!changesJob && !("download" in form.dataset)) return load(target, address, options);
  target.replaceChildren();
  target.setAttribute("aria-busy", true);
  try {
    const reply = await request(address, options);
    await (changesJob ? refresh() : download(reply));
  } catch (error) {
    showError(target, error);
  }
  target.removeAttribute("aria-busy");
}

async function download(reply) {
  const [, encoded, plain] = reply.headers.get("content-disposition").match(/filename\*=utf-8''(.*)|filename="(.*)"/);
  const href = URL.createObjectURL(await reply.blob());
  Object.assign(document.createElement("a"), { href, download: plain ?? decodeURIComponent(encoded) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

addEventListener("submit", (event) => {
  if (!event.target.matches("#app form:is([action], [data-tab])")) return;
  event.preventDefault();
  submit(event.target, event.submitter);
});
addEventListener("change", ({ target: { form, type } }) => {
  if (!form?.matches("[data-tab], [data-live]") || type === "textarea") return;
  submit(form);
});
let typing = null;
addEventListener("input", ({ target }) => {
  if (!target.matches?.("[data-live] textarea")) return;
  clearTimeout(typing);
  typing = setTimeout(() => submit(target.form), 250);
});

addEventListener("click", ({ target }) => {
  const preset = target.closest?.("[data-fill]");
  if (preset) preset.form.querySelector("textarea").value = JSON.parse(preset.dataset.fill);
});
