"""A whole analysis in words and lists: the summary, every line, and the LLM's dissent."""

from collections.abc import Sequence

from funny.core import ranking, summary
from funny.core.records import Analysis
from funny.display import characters, markup
from funny.display.markup import escape

LISTED = 3
DISAGREEMENTS_LISTED = 8
MODEL_SCOPE = (
    "The model learned from English sitcoms and stand-up, and sees only a line, about 50 words "
    "before it and the last 8 seconds of sound and picture. In tests of the default model, the "
    "picture added nothing."
)
SMALL_MODELS = "A small model stands for small models only; a large one may do much better."
SOURCES = {"transcript": "transcribed", "subtitles": "from subtitles", "script": "from the script"}


def overview(analysis: Analysis) -> str:
    parts = [
        f'<h3>Summary</h3><p class="lead">{summary.audience(analysis)}</p>',
        _list("Biggest laughs heard", analysis, summary.biggest_laughs(analysis)),
        _list("Funniest, says the model", analysis, summary.best_predicted(analysis)),
    ]
    if analysis.laughs and any(moment.speech for moment in analysis.moments):
        flat, surprises = summary.fell_flat(analysis), summary.surprises(analysis)
        disagreements = _list("The model expected a laugh, but none came", analysis, flat)
        disagreements += _list("The audience laughed, to the model’s surprise", analysis, surprises)
        parts.append(disagreements or "<p>Model and audience never clearly disagreed.</p>")
    return "".join(parts) + "<h4>Notes</h4>" * bool(analysis.notes) + markup.notes(analysis.notes)


def transcript(analysis: Analysis) -> str:
    source = f" <small>{SOURCES[analysis.lines_from]}</small>" if analysis.lines_from else ""
    rows = "".join(_row(analysis, index) for index in range(len(analysis.moments)))
    return f"""<h3>Every line{source}</h3><p class="scope">{MODEL_SCOPE}</p>
<div id="lines" class="rows">{rows}</div>"""


def dissent(analysis: Analysis) -> str:
    answered = sum(moment.llm_score is not None for moment in analysis.moments)
    if not answered:
        return ""
    places = summary.llm_disagreements(analysis)
    rows = "".join(_row(analysis, index, llm=True) for index in places[:DISAGREEMENTS_LISTED])
    return f"""<p class="lead">The LLM and our model disagree on {len(places)} of {answered}
lines.</p>
<p class="scope">The LLM is {escape(analysis.llm)}. {SMALL_MODELS} It calls a line funny above 50%;
our model does above {analysis.threshold:.0%}, the score of a usual line.</p>
<div class="rows">{rows}</div>"""


def cast(analysis: Analysis) -> str:
    ranked = ranking.of_clip(analysis)
    return f"<h3>Who got the laughs</h3>{characters.ranking(ranked)}" if ranked else ""


def _list(title: str, analysis: Analysis, places: Sequence[int]) -> str:
    rows = "".join(_row(analysis, index) for index in places[:LISTED])
    return f'<h4>{title}</h4><div class="rows">{rows}</div>' if rows else ""


def _row(analysis: Analysis, index: int, *, llm: bool = False) -> str:
    moment = analysis.moments[index]
    speaker = f"<b>{escape(moment.speaker)}</b> " if moment.speaker else ""
    seconds = moment.heard_laugh_seconds
    chips = f'<span class="chip heard">heard {seconds:.1f} s</span>' if seconds else ""
    chips += f' <span class="chip llm">LLM {moment.llm_score:.0%}</span>' if llm else ""
    return (
        f'<button type="button" class="{"spoken" if moment.speech else "silent"}" '
        f'data-moment="{index}" data-start="{moment.start}" data-end="{moment.end}">'
        f"<time>{summary.clock(moment.start)}</time>"
        f'<span>{speaker}<span class="words">{escape(summary.words(moment))}</span> {chips}</span>'
        f"{score_bar(moment.score)}</button>"
    )


def score_bar(score: float) -> str:
    return f'<span class="score" style="--score:{score:.0%}" title="Predicted">{score:.0%}</span>'
