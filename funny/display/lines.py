"""The one list of lines: the ways to sort and filter it, and which line each laugh points to."""

from collections.abc import Sequence
from dataclasses import dataclass

from funny.core import credit, summary
from funny.core.records import Analysis, Moment

MATTERS = 0.02  # of score: a smaller effect of sound or picture is not worth a look


@dataclass(frozen=True)
class View:
    name: str
    label: str
    places: Sequence[int]  # in `moments`, as they are shown
    caption: str  # says what is shown, or why nothing is


def views(analysis: Analysis) -> list[View]:
    """Those that make sense for this analysis."""
    moments = analysis.moments
    found = [View("order", "In order", list(range(len(moments))), "")]
    if analysis.has_audience:
        places = summary.biggest_laughs(analysis)
        caption = "The longest laugh first." if places else "No line got a laugh."
        found.append(View("laughs", "Biggest laughs", places, caption))
    best = summary.best_predicted(analysis)
    found.append(View("scores", "Highest scores", best, "The likeliest laugh first."))
    if analysis.has_audience:
        found.append(_against_audience(analysis))
    if summary.llm_answers(analysis):
        found.append(_against_llm(analysis))
    if any(moment.shares.audio or moment.shares.vision for moment in moments):
        found.append(_beyond_words(moments))
    return found


def other_senses(moment: Moment) -> list[tuple[str, str, float]]:
    """The modality, label and effect of sound and of picture, where they mattered."""
    effects = moment.contributions
    senses = ("audio", "sound", effects.audio), ("vision", "picture", effects.vision)
    return [(name, label, effect) for name, label, effect in senses if abs(effect) >= MATTERS]


def mismatches(analysis: Analysis) -> dict[int, str]:
    """How the model and the audience differed, by place."""
    flat = dict.fromkeys(summary.fell_flat(analysis), "expected a laugh, none came")
    return flat | dict.fromkeys(summary.surprises(analysis), "a surprise to the model")


def laughs_with_lines(analysis: Analysis) -> list[tuple[float, float, int]]:
    """The start and end of each laugh or burst of applause, and the place of the line it is for."""
    moments = analysis.moments
    laughed = [place for place, m in enumerate(moments) if m.heard_laugh_seconds]
    clapped = [place for place, m in enumerate(moments) if m.heard_applause_seconds]
    return _owned(analysis.laughs, laughed, moments) + _owned(analysis.applause, clapped, moments)


def _owned(
    responses: Sequence[credit.Response], answered: Sequence[int], moments: Sequence[Moment]
) -> list[tuple[float, float, int]]:
    spans = [(moments[place].start, moments[place].window_end) for place in answered]
    return [
        (response.start, response.end, answered[owner])
        for response, owner in zip(responses, credit.owners(spans, responses), strict=True)
        if owner is not None
    ]


def _against_audience(analysis: Analysis) -> View:
    places = sorted(mismatches(analysis), key=lambda place: -summary.miss(analysis.moments[place]))
    caption = "The model’s worst miss first. A set-up whose punchline got a laugh is no miss."
    if not places:
        caption = "Model and audience never clearly disagreed."
    return View("audience", "Model against audience", places, caption)


def _against_llm(analysis: Analysis) -> View:
    places = summary.llm_disagreements(analysis)
    caption = "Only one of the two calls these funny." if places else "The two never disagree."
    return View("llm", "Model against LLM", places, caption)


def _beyond_words(moments: Sequence[Moment]) -> View:
    places = [place for place, moment in enumerate(moments) if other_senses(moment)]
    places.sort(key=lambda place: -max(abs(effect) for *_, effect in other_senses(moments[place])))
    caption = f"Sound or picture moved these scores by {100 * MATTERS:.0f} points or more."
    if not any(summary.has_sense_effect(moment) for moment in moments):
        caption = "Sound and picture had no effect on any score: the model went by the words alone."
    elif not places:
        caption = f"Neither sound nor picture moved any score by {100 * MATTERS:.0f} points."
    return View("senses", "Sound or picture mattered", places, caption)
