"""Which was closer to the audience on one clip: our model, or the LLM."""

import math
from dataclasses import dataclass
from typing import Literal

from funny.core.records import Analysis

MIN_LINES = 5  # with a laugh, and as many without
MIN_DISAGREEMENTS = 6  # With fewer, even a clean sweep happens by chance more than 5% of the time.
STANDARD_ERRORS = 1.96


@dataclass(frozen=True)
class Contest:
    """Accuracy is balanced: lines with a laugh and lines without count for half each.

    So a judge that calls every line funny, or none, gets 50% whatever the audience is like.
    """

    laughed: int  # lines that both judged and that got a laugh
    quiet: int  # those that got none
    outcome: Literal["model", "llm", "too close", "too few lines"]
    model_accuracy: float | None = None  # None with too few lines
    llm_accuracy: float | None = None

    @property
    def verdict(self) -> str:
        if self.outcome == "too few lines":
            return (
                "There are too few lines to tell whether our model or the LLM is closer to this "
                f"audience: {self.laughed} with a laugh and {self.quiet} without, where it takes "
                f"{MIN_LINES} of each."
            )
        lead = {
            "model": "Our model was closer to this audience than the LLM",
            "llm": "The LLM was closer to this audience than our model",
            "too close": "On this clip, the difference between the two could be chance",
        }[self.outcome]
        return (
            f"{lead}: our model was {self.model_accuracy:.0%} right and the LLM "
            f"{self.llm_accuracy:.0%}, over {self.laughed + self.quiet} lines. Lines with and "
            "without a laugh count for half each, so guessing gets 50%."
        )


def contest_of(analysis: Analysis) -> Contest | None:
    """Each is judged by its own threshold. None without an audience, or before the LLM answers."""
    calls = [
        (bool(m.heard_laugh_seconds), m.score > analysis.threshold, llm > analysis.llm_threshold)
        for m in analysis.moments
        if m.speech and (llm := m.llm_score) is not None
    ]
    if not calls or not analysis.has_audience:
        return None
    laughed = sum(heard for heard, _, _ in calls)
    quiet = len(calls) - laughed
    if min(laughed, quiet) < MIN_LINES:
        return Contest(laughed, quiet, "too few lines")
    weight = {True: 0.5 / laughed, False: 0.5 / quiet}
    ours = sum(weight[heard] for heard, model, _ in calls if model == heard)
    theirs = sum(weight[heard] for heard, _, llm in calls if llm == heard)
    # A weighted sign test: between equals, each disagreement would fall either way.
    disputed = [weight[heard] for heard, model, llm in calls if model != llm]
    margin = STANDARD_ERRORS * math.hypot(*disputed)
    accuracies = round(ours, 4), round(theirs, 4)
    if len(disputed) < MIN_DISAGREEMENTS or abs(ours - theirs) <= margin:
        return Contest(laughed, quiet, "too close", *accuracies)
    return Contest(laughed, quiet, "model" if ours > theirs else "llm", *accuracies)
