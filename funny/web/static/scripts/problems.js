// An error appears beside the control that caused it, and leaves the rest standing.
import { copyOf } from "./dom.js";

// Runs `work`, and says whether it succeeded. The error of an earlier attempt goes first.
export async function attempt(control, work) {
  const anchor = control.closest(".controls") ?? control.closest("label") ?? control;
  const scope = control.form ?? anchor;
  clearProblems(scope);
  if (scope.nextElementSibling?.matches(".problem")) scope.nextElementSibling.remove();
  return report(work, (problem) => anchor.after(problem), () => attempt(control, work));
}

// The same where no control asked: the error goes at the top of the element that was to be filled.
export async function attemptIn(element, work) {
  element.querySelector(":scope > .problem")?.remove();
  return report(work, (problem) => element.prepend(problem), () => attemptIn(element, work));
}

export function clearProblems(element) {
  for (const problem of element.querySelectorAll(".problem")) problem.remove();
}

async function report(work, place, retry) {
  try {
    await work();
    return true;
  } catch (error) {
    if (error.name === "AbortError") return false; // The visitor has moved on, or cancelled.
    const problem = copyOf("#problem");
    const again = problem.querySelector("button");
    problem.querySelector("span").textContent = error.message;
    if (error.status === 0 || error.status >= 500) again.onclick = retry;
    else again.remove();
    place(problem);
    return false;
  }
}
