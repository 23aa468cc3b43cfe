"""The Learn tab's tour. Each sentence follows from the numbers that stand beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from funny.core.records import MODALITIES, Clip, Moment
from funny.core.summary import miss
from funny.display.shapes import points

CLEAR = 0.05  # a difference in score that is worth a remark
SAID_TWICE = "good-news", "best day of my life"  # a sketch, and words that it has flat, then lively


@dataclass(frozen=True)
class Source:
    """An example of the Analyse tab."""

    slug: str
    title: str
    video: str  # its address
    clip: Clip
    credit: str = ""  # of a real recording; a sketch has none


@dataclass(frozen=True)
class Pick:
    source: Source
    index: int

    @property
    def moment(self) -> Moment:
        return self.source.clip.analysis.moments[self.index]

    @property
    def usual(self) -> float:
        return self.source.clip.analysis.threshold


@dataclass(frozen=True)
class Step:
    title: str
    lesson: str
    pick: Pick


@dataclass(frozen=True)
class Take:
    name: str
    pick: Pick  # whose sound it has
    scored: Moment


@dataclass(frozen=True)
class Delivery:
    lesson: str
    takes: Sequence[Take]


@dataclass(frozen=True)
class Switch:
    modality: str
    effect: float
    score_without: float
    added: float  # the score with every input, less `score_without`, as both are shown


@dataclass(frozen=True)
class Switches:
    lesson: str
    pick: Pick
    rows: Sequence[Switch]


def steps(sources: Sequence[Source]) -> Iterator[Step]:
    """From stored scores, so it needs no model."""
    first, *others = sorted(_lines(sources), key=_laugh, reverse=True)
    if _laugh(first):
        lower = sum(other.moment.score < first.moment.score for other in others)
        yield Step(
            "The biggest laugh",
            f"The detector heard {_laugh(first):.1f} s of laughter here, the most after any line "
            f"in {_where(first)}. The model stops at the last word, and gave "
            f"{first.moment.score:.0%}: more than it gave {lower} of the other "
            f"{len(others)} lines.",
            first,
        )

    worst = max(others, key=lambda pick: miss(pick.moment))
    outcome = "The audience laughs" if _laugh(worst) else "Nobody laughs"
    yield Step(
        "A failure",
        f"{outcome}, yet the model gave {worst.moment.score:.0%}: its worst miss among those other "
        "lines. What would it have had to know?",
        worst,
    )

    if gags := [pick for pick in _picks(sources) if _laugh(pick) and _is_drawn_gag(pick)]:
        yield _without_words(max(gags, key=_laugh))


def delivery(sources: Sequence[Source]) -> Delivery:
    """One line with each of two sounds, and all else the same. Call it on the models' thread."""
    from funny.scoring import explain

    slug, words = SAID_TWICE
    flat, lively = (p for p in _picks(sources) if p.source.slug == slug and words in p.moment.text)
    clip, index = lively.source.clip, lively.index

    def take(name: str, sound: Pick) -> Take:
        tokens = list(clip.tokens)
        tokens[index] = (clip.tokens[sound.index][0], *tokens[index][1:])
        swapped = replace(clip, tokens=tuple(tokens))
        return Take(name, sound, explain.what_if(swapped, index, lively.moment.text, MODALITIES))

    takes = take("Said flat", flat), take("Said with feeling", lively)
    return Delivery(
        "Nora says this line twice, but after different lines. To test her delivery alone, both "
        "takes here get the words, the earlier lines and the picture of the second. Only the sound "
        f"is swapped. {_difference(*takes)}",
        takes,
    )


def switches(sources: Sequence[Source]) -> Switches:
    """For the line whose sound matters most. Call it on the models' thread."""
    from funny.scoring import explain

    pick = max(_lines(sources), key=lambda pick: abs(pick.moment.contributions.audio))
    moment, rows = pick.moment, []
    present = [name for name in MODALITIES if getattr(moment.shares, name)]
    for name in present:
        others = [other for other in present if other != name]
        without = explain.what_if(pick.source.clip, pick.index, moment.text, others).score
        added = (_whole(moment.score) - _whole(without)) / 100
        rows.append(Switch(name, getattr(moment.contributions, name), without, added))
    gap = max(abs(_whole(row.effect) - _whole(row.added)) for row in rows)
    outcome = f"differ by up to {gap} points" if gap > 1 else "agree to within a point"
    return Switches(
        f"A usual line scores {pick.usual:.0%}, and this one {moment.score:.0%}. The effects share "
        "out that difference. Each is a Shapley value: what an input adds, averaged over every "
        "order in which the inputs could be switched on. Switching one off shows only what it adds "
        f"when it comes last. Here the two {outcome}.",
        pick,
        rows,
    )


def _without_words(gag: Pick) -> Step:
    moment = gag.moment
    picture = "The picture does not move the score"
    if _whole(moment.contributions.vision):
        picture = f"The picture’s effect is {points(moment.contributions.vision)}"
    verdict = "No labels check scores without words, so do not take that for understanding."
    if moment.score < gag.usual + CLEAR:
        verdict = "It misses the joke, and the pie is full only because its slices must add up."
    return Step(
        "A joke without words",
        f"Nobody speaks, so an LLM that reads has nothing to judge. {picture}, and our model gives "
        f"{moment.score:.0%} where a usual line gets {gag.usual:.0%}. {verdict}",
        gag,
    )


def _difference(flat: Take, lively: Take) -> str:
    change = _whole(lively.scored.score) - _whole(flat.scored.score)
    if not change:
        return "The model scores them alike, whatever difference you hear."
    gain = f"The {'lively' if change > 0 else 'flat'} one scores {_points(abs(change))} more"
    if abs(change) < 100 * CLEAR:
        return f"{gain}, so the model makes little of the difference that you hear."
    return f"{gain}."


def _picks(sources: Sequence[Source]) -> list[Pick]:
    return [Pick(one, index) for one in sources for index in range(len(one.clip.analysis.moments))]


def _lines(sources: Sequence[Source]) -> list[Pick]:
    """The spoken ones, of real recordings if there are any."""
    spoken = [pick for pick in _picks(sources) if pick.moment.speech]
    return [pick for pick in spoken if pick.source.credit] or spoken


def _is_drawn_gag(pick: Pick) -> bool:
    return not pick.moment.speech and not pick.source.credit


def _laugh(pick: Pick) -> float:
    return pick.moment.heard_laugh_seconds or 0


def _where(pick: Pick) -> str:
    return "the real examples" if pick.source.credit else "the sketches"


def _whole(score: float) -> int:
    return round(100 * score)


def _points(count: int) -> str:
    return "1 point" if count == 1 else f"{count} points"
