"""One library line, opened: its dialogue, verdicts, clip and episode."""

import asyncio
import threading
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, HTMLResponse

from funny.core.records import Shares
from funny.display import explore as display
from funny.display import posters
from funny.display.rendering import render
from funny.library import browse, clips, own_episodes
from funny.library.filters import Whole
from funny.library.writer import LINES_PER_EPISODE
from funny.llm import endpoint, opinion
from funny.llm.prompts import Prompt
from funny.media import preview as previews
from funny.media.decoded_files import PREVIEW, STILLS
from funny.pipeline import clip_cache
from funny.web.site import PRIVATE, Site, among_decoders, in_queue

POSTER_SIDE = 480

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)


@router.get("/rows/{line_id}")
def panel(site: Site, line_id: Whole) -> str:
    opened = browse.episode_of(site.library, line_id)
    return render(
        "explore/row/opened.html",
        title=display.episode_title(opened.episode),
        episode=opened.episode,
        line=opened.line,
        around=opened.around(),
        playback=clips.playback(opened.line) if opened.line["has_media"] else None,
        opening=clips.opening(opened.episode, line_id),
        can_correct=own_episodes.can_correct(site.library, opened.episode["dataset"]),
        has_unscored=any(line["score"] is None for line in opened.lines),
        timed=display.is_timed(opened.lines),
        timeline=display.episode_timeline(opened.lines, opened.laughs, opened.place),
    )


@router.get("/rows/{line_id}/verdicts")
def verdicts(site: Site, line_id: Whole) -> str:
    """It never waits for the model: for a line without a score, the page asks again."""
    line = browse.episode_of(site.library, line_id).line
    shares = Shares(line["audio_share"], line["vision_share"], line["text_share"])
    return render("explore/row/verdicts.html", line=line, shares=shares, llm_host=endpoint.host())


@router.api_route("/rows/{line_id}/llm", methods=["GET", "POST"])
async def llm_verdict(request: Request, site: Site, line_id: Whole) -> str:
    """Any link or image can cause a GET, so only a POST may spend an endpoint's key."""
    opened = await asyncio.to_thread(browse.episode_of, site.library, line_id)
    if request.method == "GET" and (host := endpoint.host()):
        return render("explore/row/ask_llm.html", line=opened.line, llm_host=host)

    def ask(cancel: threading.Event) -> str:
        judge = opinion.Judge(cancel)
        (score,) = judge.scores(Prompt(), [(opened.text_before, opened.line["text"])])
        return render("explore/row/llm.html", score=score, llm=judge.label)

    return await in_queue(request, ask)


@router.get("/episodes/{episode_id}/preview.mp4")
async def preview(site: Site, episode_id: Whole, line: Whole = 0) -> FileResponse:
    """`line` is a place in the episode. It matters where each line has a clip of its own."""
    return FileResponse(await _preview(site, episode_id, line), headers=PRIVATE)


@router.get("/episodes/{episode_id}/poster")
async def poster(site: Site, episode_id: Whole, line: Whole | None = None) -> Response:
    """A frame of the line. A recording without a picture gets a drawing of its lines and laughs."""
    file = await _preview(site, episode_id, line or 0)
    return await among_decoders(lambda: _poster(site, file, episode_id, line))


def _poster(site: Site, file: Path, episode_id: int, line: int | None) -> Response:
    opened = browse.episode_of(site.library, episode_id * LINES_PER_EPISODE + (line or 0))
    if file.with_name(STILLS).exists():
        still = previews.still(file, posters.second_of(opened.line))
        return Response(previews.jpeg(still, POSTER_SIDE), 200, PRIVATE, "image/jpeg")
    bars = posters.sound_bars(opened.lines, opened.laughs, line)
    return Response(render("explore/poster.svg", bars=bars), 200, PRIVATE, "image/svg+xml")


async def _preview(site: Site, episode_id: int, place: int) -> Path:
    file = await asyncio.to_thread(clips.file_of, site.library, episode_id, place)
    if file.name == PREVIEW:
        return file
    return await among_decoders(lambda: clip_cache.preview_of(file))
