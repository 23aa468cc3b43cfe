"""An analysis in plain words, for the page and the command line."""

from statistics import median

from funny.core import jokes, unfinished
from funny.core.intervals import Span
from funny.core.records import Analysis, Moment, Stage

LIKELY = 0.5  # above this score the model expects a laugh
UNLIKELY = 0.3  # above this one a laugh never takes it by surprise
NO_EFFECT = 0.0005  # of score: less is only rounding
RESPONSE_SECONDS = 2  # after a line, in which a smile still counts for it

STAGES: dict[Stage, str] = {
    "decoding": "Reading the file",
    "laughter": "Listening for laughter",
    "speech": "Transcribing",
    "scoring": "Scoring the lines",
    "preview": "Finishing the picture",
    "llm": "Asking the LLM",
    "done": "Done",
}


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


def words(moment: Moment) -> str:
    if moment.speech:
        return moment.text
    missing = "words not made out" if moment.unclear else "no speech"
    return f"({missing}; unchecked score)" if is_predicted(moment) else f"({missing})"


def idle_senses(moment: Moment) -> str:
    """Names the sound and the picture that the model got, unless either had any effect."""
    if has_sense_effect(moment):
        return ""
    shares = {"sound": moment.shares.audio, "picture": moment.shares.vision}
    return " and ".join(label for label, share in shares.items() if share)


def is_predicted(moment: Moment) -> bool:
    """Without words, and unmoved by the rest, the model only repeats a usual line's score."""
    return bool(moment.shares.text) or not idle_senses(moment)


def has_sense_effect(moment: Moment) -> bool:
    return max(abs(moment.contributions.audio), abs(moment.contributions.vision)) >= NO_EFFECT


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def audience(analysis: Analysis) -> str:
    if unfinished.note_of(analysis) and not analysis.laughs:
        return "No laugh was heard before the analysis stopped."
    if analysis.has_audience and not analysis.laughs:
        return "The audience did not laugh: 0 laughs per minute."
    if not analysis.laughs:
        return (
            "No audience was heard."
            if analysis.laughter_curve or not analysis.moments
            else "There is no sound to hear an audience in."
        )
    count = len(analysis.laughs)
    seconds = sum(laugh.end - laugh.start for laugh in analysis.laughs)
    rate = 60 * count / analysis.duration
    return (
        f"The audience laughed {times(count)}, for {seconds:.1f} s in all: "
        f"{rate:.1f} laughs per minute."
    )


def best_predicted(analysis: Analysis) -> list[int]:
    """Places in `moments`, best first. Unchecked scores count only where nothing is said."""
    moments = analysis.moments
    return sorted(_spoken(analysis) or range(len(moments)), key=lambda i: -moments[i].score)


def biggest_laughs(analysis: Analysis) -> list[int]:
    heard = {
        i: m.heard_laugh_seconds for i, m in enumerate(analysis.moments) if m.heard_laugh_seconds
    }
    return sorted(heard, key=lambda i: -heard[i])


def fell_flat(analysis: Analysis) -> list[int]:
    """The model expected a laugh, and none came, there or on a punchline just after."""
    if not analysis.has_audience:
        return []
    moments = analysis.moments
    expected = [i for i in best_predicted(analysis) if moments[i].score >= LIKELY]
    return [
        i
        for i in expected
        if moments[i].speech
        and not jokes.response_seconds(moments[i])
        and not jokes.is_set_up(analysis, i)
    ]


def surprises(analysis: Analysis) -> list[int]:
    """The audience laughed at a line that scored low, also beside the clip's other lines.

    All of a lecture's scores are low, and a laugh at its best line is no surprise.
    """
    moments = analysis.moments
    limit = min(UNLIKELY, median([moments[i].score for i in _spoken(analysis)] or [0]))
    return [i for i in biggest_laughs(analysis) if moments[i].speech and moments[i].score <= limit]


def miss(moment: Moment) -> float:
    """How far the score is from what the audience did."""
    return 1 - moment.score if moment.heard_laugh_seconds else moment.score


def replay_span(moment: Moment) -> Span:
    """From just before the line until its laugh has had time."""
    return round(max(0, moment.start - 0.2), 1), round(moment.end + 2.5, 1)


def response_span(moment: Moment) -> Span:
    return moment.start, moment.end + RESPONSE_SECONDS


def last_seconds(moment: Moment, seconds: float) -> Span:
    """The end of the moment's window."""
    return max(0, moment.window_end - seconds), moment.window_end


def llm_answers(analysis: Analysis) -> int:
    return sum(moment.llm_score is not None for moment in analysis.moments)


def llm_disagreements(analysis: Analysis) -> list[int]:
    """The lines that only one of the two calls funny, each by its own threshold; surest first."""
    gaps = {
        index: abs(moment.llm_score - analysis.llm_threshold)
        + abs(moment.score - analysis.threshold)
        for index, moment in enumerate(analysis.moments)
        if moment.llm_score is not None
        and (moment.llm_score > analysis.llm_threshold) != (moment.score > analysis.threshold)
    }
    return sorted(gaps, key=lambda index: -gaps[index])


def _spoken(analysis: Analysis) -> list[int]:
    return [index for index, moment in enumerate(analysis.moments) if moment.speech]
