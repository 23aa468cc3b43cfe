// Our own forms. Their attributes say what sending one does:
//   data-tab          puts its fields into the address of that tab
//   data-into         shows the answer in that element, and not in the form's <output>
//   data-live         sends at every change
//   data-download     saves the answer as a file
//   data-changes-job  shows the open job afresh
// An error appears beside the button or field that sent the form.
import { fetchInto } from "./content.js";
import { $ } from "./dom.js";
import { refresh } from "./analyse/job.js";
import { go } from "./navigation.js";
import { attempt } from "./problems.js";
import { request } from "./requests.js";

function submit(form, button, control = button ?? form) {
  const tab = form.getAttribute("data-tab"); // A field named "dataset" hides form.dataset.
  if (tab) return go([["tab", tab], ...[...new FormData(form, button)].filter(([, value]) => value)]);
  return attempt(control, () => send(form, button));
}

async function send(form, button) {
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const into = form.getAttribute("data-into");
  const target = into ? $(into) : form.querySelector("output");
  const options = { method: "POST", body: new FormData(form, button) };
  const changesJob = form.hasAttribute("data-changes-job") || button?.hasAttribute("data-changes-job");
  if (!changesJob && !form.hasAttribute("data-download")) return fetchInto(target, address, options);
  target?.setAttribute("aria-busy", true);
  try {
    const reply = await request(address, options);
    await (changesJob ? refresh() : download(reply));
  } finally {
    target?.removeAttribute("aria-busy");
  }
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
addEventListener("change", ({ target }) => {
  if (!target.form?.matches("[data-tab], [data-live]") || target.type === "textarea") return;
  submit(target.form, null, target);
});
let typing = null;
addEventListener("input", ({ target }) => {
  if (!target.matches?.("[data-live] textarea")) return;
  clearTimeout(typing);
  typing = setTimeout(() => target.isConnected && submit(target.form, null, target), 250);
});

addEventListener("click", ({ target }) => {
  const preset = target.closest?.("[data-fill]");
  if (preset) preset.form.querySelector("textarea").value = JSON.parse(preset.dataset.fill);
});
