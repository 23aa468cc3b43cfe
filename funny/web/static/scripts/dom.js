// Small helpers for elements.
export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

export const copyOf = (template) => $(template).content.firstElementChild.cloneNode(true);

// For elements that may not exist yet. `handle` gets the matching element and the event.
export function on(name, selector, handle) {
  addEventListener(name, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

// In place of the element's content. To leave that standing, see problems.js.
export const showError = (element, error) => element.replaceChildren(
  Object.assign(document.createElement("p"), { className: "alert", role: "alert", textContent: error.message }));
