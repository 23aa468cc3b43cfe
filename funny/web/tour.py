"""What the Learn tab says. Each sentence follows from live results or measured figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from funny.core import sample, summary
from funny.core.figures import Table
from funny.core.records import Moment
from funny.pipeline import clip_cache

CLEAR = 0.05  # a difference in score that is worth a remark


@dataclass(frozen=True)
class Step:
    title: str
    slug: str  # of the sketch
    lesson: str
    moments: Sequence[Moment]


def steps() -> Iterator[Step]:
    clips = {
        slug: clip_cache.sketch_clip(s).analysis.moments for slug, s in sample.sketches().items()
    }
    flat, expressive = (moment for moment in clips["good-news"] if "best day" in moment.text)
    change = expressive.contributions.audio - flat.contributions.audio
    noticed = "The model hears little difference; it learned delivery from a few hundred clips."
    if abs(change) >= CLEAR:
        favourite = "expressive" if change > 0 else "flat"
        noticed = f"The sound earns the {favourite} one {100 * abs(change):.0f} points more."
    yield Step(
        "The same words, said two ways",
        "good-news",
        f"Nora says it once flat and once with feeling. Only the second gets a laugh. {noticed}",
        [flat, expressive],
    )

    silent = [moment for moment in clips["the-shelf"] if not moment.speech]
    for gag in sorted(silent, key=lambda moment: moment.heard_laugh_seconds or 0)[-1:]:
        yield Step(
            "A joke that needs the picture",
            "the-shelf",
            "Nobody speaks, so a text-only LLM has nothing to judge. The picture moves our score "
            f"by {100 * gag.contributions.vision:+.0f} points. No labels check scores for silent "
            "stretches, so do not take it for understanding.",
            [gag],
        )

    spoken = [(slug, moment) for slug in clips for moment in clips[slug] if moment.speech]
    slug, worst = max(spoken, key=lambda x: summary.miss(x[1]))
    outcome = "The audience laughs" if worst.heard_laugh_seconds else "Nobody laughs"
    yield Step(
        "A failure",
        slug,
        f"{outcome}, yet the model gave {worst.score:.0%}: its worst miss in the sketches. What "
        "would it have had to know?",
        [worst],
    )


def accuracy_in_words(tables: Sequence[Table]) -> Iterator[str]:
    """From the figures that are stored with the checkpoint."""
    rows = {(t.key, next(iter(row.values()))): row for t in tables for row in t.rows}
    if friends := rows.get(("friends", "text")):
        yield (
            "Take one line that got a laugh and one that did not, from Friends episodes that it "
            f"never saw. From the words alone, it scores the first higher {friends['auc']:.0%} of "
            "the time; a coin would manage 50%."
        )
        yield (
            f"There, its percentages are off by {friends['calibration_error']:.0%} on average. On "
            "other kinds of comedy they can be off by much more."
        )
    if heard := rows.get(("recordings", "audio + text")):
        yield f"On real recordings, which it had to transcribe, that figure is {heard['auc']:.0%}."
    for sense, name in (("audio", "Sound"), ("vision", "The picture")):
        control = rows.get(("sound-and-picture", f"audio + vision + text over {sense} shuffled"))
        if control and isinstance(interval := control["interval"], list | tuple):
            yield (
                f"{name} adds a gain that a test could confirm."
                if interval[0] > 0
                else f"{name} adds nothing that a test could confirm: it was learned from too few "
                "clips. Its slice of the pie shows attention, not insight."
            )
    if not friends:
        yield "This checkpoint's model card has its figures."
