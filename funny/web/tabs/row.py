"""One library line, opened: its dialogue, verdicts, clip and episode."""

from collections.abc import Sequence
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, HTMLResponse

from funny.core import summary
from funny.core.errors import NotFound
from funny.core.records import Shares
from funny.display import charts, markup, moment, timeline
from funny.display.clip import SMALL_MODELS, score_bar
from funny.display.markup import escape
from funny.library import browse, scoring, snapshots
from funny.library.reader import Row
from funny.library.writer import LINES_PER_EPISODE
from funny.llm import endpoint, opinion
from funny.llm.prompts import Prompt
from funny.media import preview as previews
from funny.media.decoded_files import PREVIEW
from funny.pipeline import clip_cache
from funny.web.site import Site
from funny.web.tabs.analyse import PRIVATE, leaves_machine
from funny.web.tabs.explore import episode_title, label_chip

ORIGINS = {"dataset": "the dataset’s label", "detected": "detected by this app"}
TRAINED = "The model was trained on this episode, so this score proves nothing."
FROM_WORDS = "Its clip is not scored yet, so this is from the words alone."

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)


@router.get("/rows/{line_id}")
def opened(site: Site, line_id: int) -> str:
    episode, lines, laughs = browse.episode_of(site.library, line_id)
    place = line_id % LINES_PER_EPISODE
    around = lines[max(0, place - browse.NEIGHBOURS) : place + browse.NEIGHBOURS + 1]
    title = f"{escape(episode_title(episode))} <small>{escape(episode['title'])}</small>"
    return f"""<h3>{title}</h3><div class="columns">
<div>{dialogue(around, line_id)}{_media(episode, lines[place])}</div>
<div><div data-load="ui/rows/{line_id}/verdicts"></div></div></div>
{_timeline(lines, laughs, place)}"""


@router.get("/rows/{line_id}/verdicts")
def verdicts(site: Site, line_id: int) -> str:
    """Apart from the rest, since a line without a score waits for the model."""
    episode, lines, _ = browse.episode_of(site.library, line_id)
    line = lines[place := line_id % LINES_PER_EPISODE]
    score, seconds = line["score"], line["expected_seconds"]
    shares = Shares(line["audio_share"], line["vision_share"], line["text_share"])
    trained = line["trained_on"]
    if score is None:
        scored, trained = scoring.score_line(episode, lines, place)
        score, seconds, shares = scored.score, scored.expected_laugh_seconds, scored.shares
    notes = [FROM_WORDS] * (line["score"] is None and line["has_media"]) + [TRAINED] * bool(trained)
    llm = f'<div class="verdicts" data-load="ui/rows/{line_id}/llm"></div>'
    if endpoint.host():
        llm = f"""<form action="ui/rows/{line_id}/llm" method="post">{leaves_machine()}
<button>Ask the LLM</button><output class="verdicts"></output></form>"""
    return f"""<div class="verdicts">{moment.predicted(score, seconds)}{_label(line)}</div>
{markup.notes(notes)}{moment.pie(shares)}{llm}"""


@router.api_route("/rows/{line_id}/llm", methods=["GET", "POST"])
def llm_verdict(site: Site, line_id: int) -> str:
    _, lines, _ = browse.episode_of(site.library, line_id)
    place, judge = line_id % LINES_PER_EPISODE, opinion.Judge()
    (score,) = judge.scores(
        Prompt(), [(lines[place - 1]["text"] * bool(place), lines[place]["text"])]
    )
    said = "No answer" if score is None else f"{score:.0%}"
    return markup.verdict("llm", "LLM", said, f"yes, says {escape(judge.label)}. {SMALL_MODELS}")


@router.get("/episodes/{episode_id}/preview.mp4")
def preview(site: Site, episode_id: int) -> FileResponse:
    return FileResponse(_preview(site, episode_id), headers=PRIVATE)


@router.get("/episodes/{episode_id}/frames/{second}.jpg")
def frame(site: Site, episode_id: int, second: int) -> Response:
    jpeg = previews.thumbnail(_preview(site, episode_id), second)
    return Response(jpeg, 200, PRIVATE, "image/jpeg")


def dialogue(lines: Sequence[Row], current: int | None, *, labels: bool = True) -> str:
    rows = []
    for line in lines:
        time = "" if line["start_seconds"] is None else summary.clock(line["start_seconds"])
        score = score_bar(line["score"]) if labels and line["score"] is not None else ""
        rows.append(
            f'<div aria-current="{str(line["line_id"] == current).lower()}"><time>{time}</time>'
            f"<span><b>{escape(line['speaker'] or '')}</b> {escape(line['text'])} "
            f"{label_chip(line) * labels}</span>{score}</div>"
        )
    return f'<div class="rows">{"".join(rows)}</div>'


def _preview(site: Site, episode_id: int) -> Path:
    found = site.library.rows("SELECT media FROM episodes WHERE episode_id = ?", [episode_id])
    if not found or not found[0]["media"]:
        raise NotFound("That clip is not in the library, or may not be shown here.")
    file = snapshots.media_folder(episode_id) / found[0]["media"]
    return file if file.name == PREVIEW else clip_cache.preview_of(file)


def _label(line: Row) -> str:
    if not line["label_origin"]:
        return ""
    origin = ORIGINS[line["label_origin"]]
    if line["sarcastic"] is not None:
        return markup.verdict(
            "", "Sarcasm, not laughter", "Yes" if line["sarcastic"] else "No", origin
        )
    laugh = f"{line['laugh_seconds']:.1f} s" if line["laugh_seconds"] else "A laugh"
    return markup.verdict("heard", "Audience", laugh if line["laughed"] else "No laugh", origin)


def _media(episode: Row, line: Row) -> str:
    if not line["has_media"]:
        return ""
    base, start = f"ui/episodes/{episode['episode_id']}", line["start_seconds"] or 0
    last = int(line["end_seconds"] or moment.FRAMES_SHOWN - 1)
    seconds = range(max(0, last + 1 - moment.FRAMES_SHOWN), last + 1)
    frames = "".join(f'<img alt="" src="{base}/frames/{second}.jpg">' for second in seconds)
    link = ""
    if episode["media"] == PREVIEW:
        link = markup.address(tab="analyse", episode=episode["episode_id"])
    elif episode["dataset"] == "sample":
        link = markup.address(tab="analyse", example=episode["name"])
    return f"""<video controls playsinline preload="metadata"
  src="{base}/preview.mp4#t={start}"></video><div class="frames">{frames}</div>
{f'<p><a href="{link}">Open the whole clip on the Analyse tab</a></p>' * bool(link)}"""


def _timeline(lines: Sequence[Row], laughs: Sequence[Row], place: int) -> str:
    """By time where the lines have times, and otherwise by their order."""
    if all(line["laughed"] is None for line in lines):
        return ""
    timed = all(line["end_seconds"] is not None for line in lines)
    spans = [
        (line["start_seconds"], line["end_seconds"]) if timed else (n, n + 1)
        for n, line in enumerate(lines)
    ]
    rows = [
        (start, end, line, charts.wrapped(line["text"]))
        for (start, end), line in zip(spans, lines, strict=True)
    ]
    heard = [(a, b, -0.35, text) for a, b, line, text in rows if line["laughed"]]
    if laughs:
        kinds = {True: "Non-verbal laugh", False: "Laugh"}
        heard = [
            (x["start_seconds"], x["end_seconds"], -0.35, kinds[x["line_id"] is None])
            for x in laughs
        ]
    scores = [(a, b, line["score"], text) for a, b, line, text in rows if line["score"] is not None]
    end = max(mark[1] for mark in [*spans, *heard])
    middle = sum(spans[place]) / 2
    here = {"type": "line", "x0": middle, "x1": middle, "y0": 0, "y1": 1, "yref": "paper"}
    drawn = charts.figure(
        [timeline.bars("Laugh", "heard", heard), timeline.bars("Predicted", "predicted", scores)],
        150,
        barmode="overlay",
        xaxis=timeline.time_axis(end) if timed else {"showgrid": False},
        yaxis={"tickvals": [0, 0.5, 1], "tickformat": ".0%"},
        shapes=[here | {"line": {"color": "#d1495b"}}],
    )
    key = markup.legend({"heard": "Laughs", "predicted": "Predicted chance of a laugh"})
    title = f"The whole episode, by {'time' if timed else 'line'}"
    return f"<h4>{title}</h4>{key}{charts.chart(drawn, title)}"
