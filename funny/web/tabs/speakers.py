"""The owner names and corrects the speakers of an indexed episode."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Body, Depends, Request
from fastapi.responses import HTMLResponse

from funny.core.errors import BadInput, NotFound
from funny.display.rendering import render
from funny.library import browse, clips, own_episodes
from funny.library.filters import Filter, Whole
from funny.web.site import Site


def _from_our_page(request: Request) -> None:
    """Not from any other origin, which another port of this machine is too."""
    headers = request.headers
    is_ours = "origin" not in headers or urlsplit(headers["origin"]).netloc == headers.get("host")
    if not is_ours or headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise BadInput("Another site may not change the library.")


router = APIRouter(prefix="/ui")
OURS = [Depends(_from_our_page)]


@router.get("/rows/{line_id}/speakers", response_class=HTMLResponse)
def editor(site: Site, line_id: Whole) -> str:
    opened = browse.episode_of(site.library, line_id)
    if not own_episodes.can_correct(site.library, dataset := opened.episode["dataset"]):
        raise NotFound("These speakers cannot be corrected here.")
    return render(
        "explore/row/speakers.html",
        opened=opened,
        cast=browse.choices(site.library, Filter(dataset=dataset))["speaker"],
        playback=clips.playback,
        max_characters=own_episodes.MAX_NAME_CHARACTERS,
    )


@router.post("/episodes/{episode_id}/speakers", dependencies=OURS)
def name(site: Site, episode_id: Whole, names: Annotated[dict[int, str], Body()]) -> None:
    own_episodes.name_speakers(site.library, episode_id, names)


@router.post("/speakers/rename", dependencies=OURS)
def rename(
    site: Site,
    dataset: Annotated[str, Body()],
    old: Annotated[str, Body()],
    new: Annotated[str, Body()],
) -> None:
    own_episodes.rename(site.library, dataset, old, new)
