"""One moment: its words, the verdicts, the attention pie and each modality's contribution."""

from collections.abc import Sequence
from dataclasses import asdict

from funny.core import summary
from funny.core.records import Moment, Shares
from funny.display.markup import escape, verdict

FRAMES_SHOWN = 4
FULL_BAR = 0.4  # of score
UNCHECKED = (
    "Nobody speaks here. No labels check scores for such stretches, so treat this one as a guess."
)
ATTENTION_AND_EFFECT = (
    "Attention is where the model looked. The effect, a Shapley value, is how many points each "
    "input moved the score from that of a usual line; the model can look hard and be unmoved."
)


def card(moment: Moment, frames: Sequence[tuple[float, str]] = ()) -> str:
    """`frames` are times and image addresses."""
    speaker = f" · {escape(moment.speaker)}" if moment.speaker else ""
    words = f"<blockquote>{escape(moment.text)}</blockquote>"
    return f"""
<h3>Moment at {summary.clock(moment.start)}{speaker}</h3>
{words if moment.speech else f'<p class="caution">{UNCHECKED}</p>'}
<div class="verdicts">{predicted(moment.score, moment.expected_laugh_seconds)}
{heard(moment.heard_laugh_seconds)}{llm(moment.llm_score)}</div>
<div class="reasons">{pie(moment.shares)}{effects(moment)}</div>
<small>{ATTENTION_AND_EFFECT}</small>
{strip(frames)}"""


def predicted(score: float, seconds: float) -> str:
    caption = f"chance of a laugh, of about {seconds:.1f} s"
    return verdict("predicted", "Predicted", f"{score:.0%}", caption)


def heard(seconds: float | None) -> str:
    if seconds is None:
        return ""
    said = (f"{seconds:.1f} s", "of laughter") if seconds else ("No laugh", "from the audience")
    return verdict("heard", "Heard", *said)


def llm(score: float | None) -> str:
    return "" if score is None else verdict("llm", "LLM", f"{score:.0%}", "yes, from the words")


def pie(shares: Shares) -> str:
    slices, rows, turned = [], [], 0.0
    for name, share in asdict(shares).items():
        if share:
            slices.append(
                f'<circle r="15" pathLength="1" stroke="var(--{name})" '
                f'stroke-dasharray="{share + 0.002:.4f} 1" stroke-dashoffset="{-turned:.4f}"/>'
            )
        turned += share
        amount = "absent" if not share else f"{share:.0%}" if share >= 0.005 else "&lt;1%"
        rows.append(
            f'<li data-modality="{name}" data-share="{share}"><i class="{name}"></i>'
            f"{name.title()}<b>{amount}</b></li>"
        )
    return f"""<div class="pie"><h4>Attention</h4>
<svg viewBox="-21 -21 42 42" aria-hidden="true">{"".join(slices)}</svg>
<ul>{"".join(rows)}</ul></div>"""


def effects(moment: Moment) -> str:
    rows = []
    for name, value in asdict(moment.contributions).items():
        width = 50 * min(1, abs(value) / FULL_BAR)
        style = f"width:{width:.1f}%;margin-left:{50 - width * (value < 0):.1f}%"
        amount = f"{round(100 * value):+}".replace("-", "−").replace("+0", "0")
        rows.append(
            f'<li aria-label="{name}"><span><i class="{name}" style="{style}"></i></span>'
            f"<b>{amount if getattr(moment.shares, name) else '–'}</b></li>"
        )
    return f'<div class="effects"><h4>Effect</h4><ul>{"".join(rows)}</ul></div>'


def strip(frames: Sequence[tuple[float, str]]) -> str:
    images = "".join(
        f'<img alt="The frame at {summary.clock(time)}" src="{source}">' for time, source in frames
    )
    return f'<h4>The last frames it saw</h4><div class="frames">{images}</div>' if images else ""
