// Small helpers for elements.
export const $ = (selector) => document.querySelector(selector);

export const showError = (element, error) => element.replaceChildren(
  Object.assign(document.createElement("p"), { className: "alert", role: "alert", textContent: error.message }));
