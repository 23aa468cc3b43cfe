// A new dataset or show makes the narrower choices meaningless.
export const NARROWER = { dataset: ["series", "season", "episode", "speaker"], series: ["season", "episode", "speaker"] };

// On the way down, so that they are cleared before the form is sent.
addEventListener("change", ({ target: { form, name } }) => {
  if (!form?.matches(".filters")) return;
  for (const field of NARROWER[name] ?? []) if (form.elements[field]) form.elements[field].value = "";
}, true);
