// Corrects a line where it stands in the list. An editor stays open until it is saved or closed.
import { $, copyOf, on } from "../dom.js";
import { attempt } from "../problems.js";
import { change, job } from "./job.js";
import { arrange, lineOf, placeOf } from "./lines.js";

function edit(item, field) {
  if (!$("#transcript").matches(".editable")) return;
  if (!item.querySelector(".editor")) {
    const editor = copyOf("#editor"), { text, speaker } = lineOf(placeOf(item));
    Object.assign(editor.elements.text, { defaultValue: text, readOnly: !job.canReword });
    editor.elements.speaker.defaultValue = speaker;
    editor.querySelector(".fixed-words").hidden = job.canReword;
    item.append(editor);
  }
  const input = item.querySelector(".editor").elements[job.canReword ? field : "speaker"];
  input.focus();
  input.setSelectionRange(input.value.length, input.value.length);
}

function close(editor) {
  const item = editor.closest("li"), hadFocus = editor.contains(document.activeElement);
  editor.remove();
  if (hadFocus) item.focus({ preventScroll: true });
  if (item.isConnected) arrange();
}

async function save(editor) {
  const { text, speaker } = editor.elements, index = placeOf(editor);
  const fields = [text, speaker].filter(({ value, defaultValue }) => value !== defaultValue)
    .map(({ name, value }) => [name, value]);
  editor.setAttribute("aria-busy", true);
  try {
    if (text.value !== text.defaultValue) await change(`moments/${index}/correct`, fields);
    else if (fields.length) await change("speakers", [["index", index], ...fields]);
  } finally {
    editor.removeAttribute("aria-busy");
  }
  const typedSince = fields.some(([name, value]) => editor.elements[name].value !== value);
  if (!typedSince) close(editor);
}

on("click", "#lines .edit", (button) => edit(button.closest("li"), "text"));
on("dblclick", "#lines .line", (row, { target }) => edit(row.closest("li"), target.matches("b") ? "speaker" : "text"));
on("click", ".editor .close", (button) => close(button.form));
on("submit", ".editor", (editor, event) => {
  event.preventDefault();
  attempt(editor.querySelector(".leads"), () => save(editor));
});
on("keydown", ".editor", (editor, event) => {
  if (event.key === "Escape") close(editor);
  if (event.key !== "Enter" || event.isComposing || event.target.name !== "text") return;
  event.preventDefault();
  editor.requestSubmit();
});
