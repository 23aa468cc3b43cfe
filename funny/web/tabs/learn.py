"""The Learn tab: a tour with live results, a guessing round, and what the model is worth."""

import random
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse

from funny.core import sample
from funny.core.figures import read_figures
from funny.core.settings import settings
from funny.display import why
from funny.display.rendering import render
from funny.library import browse
from funny.pipeline import clip_cache
from funny.runtime.downloads import fetch
from funny.runtime.model_thread import in_turn
from funny.web import tour
from funny.web.site import Site
from funny.web.tabs import row

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)


@router.get("/learn")
def tab() -> str:
    tables = read_figures(fetch(settings().checkpoint))
    return render(
        "learn/tab.html",
        accuracy=list(tour.accuracy_in_words(tables)),
        scoreboards=[table for table in tables if table.key.startswith("llm-")],
    )


@router.get("/learn/tour")
def steps() -> str:
    return render("learn/tour.html", steps=list(tour.steps()))


@router.get("/learn/maps")
def maps() -> str:
    clips = [clip_cache.sketch_clip(sketch) for sketch in sample.sketches().values()]

    def work() -> str:
        from funny.scoring import explain

        found = explain.embedding_maps(clips)
        figures = {name: why.embeddings(points) for name, points in found.items()}
        return render("learn/maps.html", maps=figures)

    return in_turn(work)


@router.api_route("/learn/guess", methods=["GET", "POST"])
def question(
    site: Site, played: Annotated[int, Form()] = 0, won: Annotated[int, Form()] = 0
) -> str:
    if not (line_id := browse.quiz_line(site.library, random.getrandbits(31))):
        return render("learn/no_question.html")
    opened = browse.episode_of(site.library, line_id)
    return render("learn/question.html", opened=opened, played=played, won=won)


@router.post("/learn/answer")
def answer(
    site: Site,
    line_id: Annotated[int, Form()],
    laughed: Annotated[bool, Form()],
    played: Annotated[int, Form()] = 0,
    won: Annotated[int, Form()] = 0,
) -> str:
    opened = browse.episode_of(site.library, line_id)
    right = laughed == opened.line["laughed"]
    return render(
        "learn/answer.html",
        opened=opened,
        laughed=laughed,
        right=right,
        played=played + 1,
        won=won + 1 if right else won,
        verdicts=row.verdicts(site, line_id),
    )
