// The form that cuts clips takes its jokes from the ticks in the list of lines.
import { on } from "../dom.js";
import { ticked } from "./lines.js";

on("formdata", "#clips form", (form, { formData }) => {
  for (const place of ticked()) formData.append("line", place);
});
on("input", "#clips [name=seconds]", ({ form }) => { form.elements.jokes.value = "length"; });
