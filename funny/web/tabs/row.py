"""One library line, opened: its dialogue, verdicts, clip and episode."""

from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, HTMLResponse

from funny.core.errors import NotFound
from funny.core.records import Shares
from funny.display import explore as display
from funny.display.rendering import address, render
from funny.library import browse, scoring, snapshots
from funny.library.reader import Row
from funny.llm import endpoint, opinion
from funny.llm.prompts import Prompt
from funny.media import preview as previews
from funny.media.decoded_files import PREVIEW
from funny.pipeline import clip_cache
from funny.web.site import Site
from funny.web.tabs.analyse import PRIVATE

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)


@router.get("/rows/{line_id}")
def panel(site: Site, line_id: int) -> str:
    opened = browse.episode_of(site.library, line_id)
    return render(
        "explore/row/opened.html",
        title=display.episode_title(opened.episode),
        episode=opened.episode,
        line=opened.line,
        around=opened.around(),
        frame_seconds=display.frame_seconds(opened.line),
        whole_clip=_whole_clip(opened.episode),
        timed=display.is_timed(opened.lines),
        timeline=display.episode_timeline(opened.lines, opened.laughs, opened.place),
    )


@router.get("/rows/{line_id}/verdicts")
def verdicts(site: Site, line_id: int) -> str:
    """Apart from the rest, since a line without a score waits for the model."""
    opened = browse.episode_of(site.library, line_id)
    line = opened.line
    score, seconds, trained_on = line["score"], line["expected_seconds"], line["trained_on"]
    shares = Shares(line["audio_share"], line["vision_share"], line["text_share"])
    if score is None:
        scored, trained_on = scoring.score_line(opened.episode, opened.lines, opened.place)
        score, seconds, shares = scored.score, scored.expected_laugh_seconds, scored.shares
    return render(
        "explore/row/verdicts.html",
        line=line,
        score=score,
        seconds=seconds,
        shares=shares,
        trained_on=trained_on,
        llm_host=endpoint.host(),
    )


@router.api_route("/rows/{line_id}/llm", methods=["GET", "POST"])
def llm_verdict(site: Site, line_id: int) -> str:
    opened, judge = browse.episode_of(site.library, line_id), opinion.Judge()
    (score,) = judge.scores(Prompt(), [(opened.text_before, opened.line["text"])])
    return render("explore/row/llm.html", score=score, llm=judge.label)


@router.get("/episodes/{episode_id}/preview.mp4")
def preview(site: Site, episode_id: int) -> FileResponse:
    return FileResponse(_preview(site, episode_id), headers=PRIVATE)


@router.get("/episodes/{episode_id}/frames/{second}.jpg")
def frame(site: Site, episode_id: int, second: int) -> Response:
    jpeg = previews.thumbnail(_preview(site, episode_id), second)
    return Response(jpeg, 200, PRIVATE, "image/jpeg")


def _preview(site: Site, episode_id: int) -> Path:
    if not (name := browse.media_name(site.library, episode_id)):
        raise NotFound("That clip is not in the library, or may not be shown here.")
    file = snapshots.media_folder(episode_id) / name
    return file if file.name == PREVIEW else clip_cache.preview_of(file)


def _whole_clip(episode: Row) -> str | None:
    """Its address on the Analyse tab, if it has one."""
    if episode["media"] == PREVIEW:
        return address(tab="analyse", episode=episode["episode_id"])
    if episode["dataset"] == "sample":
        return address(tab="analyse", example=episode["name"])
    return None
