"""The Learn tab: a guessing game, a tour with live results, and what the model is worth.

With the default checkpoint none of it reads text, so it opens while the text model downloads.
"""

import asyncio
import threading

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from funny.core import sample
from funny.core.figures import read_figures
from funny.core.settings import settings
from funny.display import why
from funny.display.rendering import render
from funny.library import clips
from funny.library.reader import Library
from funny.pipeline import clip_cache, saved
from funny.runtime.downloads import checkpoint_key, fetch
from funny.web import findings, tour
from funny.web.site import Site, in_queue, on_model
from funny.web.tabs import game

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)
router.include_router(game.router)


@router.get("/learn")
def tab() -> str:
    tables = read_figures(fetch(settings().checkpoint))
    scoreboards = [table for table in tables if table.key.startswith("llm-")]
    return render(
        "learn/tab.html",
        findings=findings.in_words(tables),
        scoreboards=[(table, findings.second_figure(table, tables)) for table in scoreboards],
    )


@router.get("/learn/tour")
async def steps(request: Request, site: Site) -> str:
    sources = await _sources(request, site.library)
    return render("learn/tour.html", steps=list(tour.steps(sources)))


@router.get("/learn/experiments")
async def experiments(request: Request, site: Site) -> str:
    """Apart from the tour's other steps, which need not wait for the models' thread."""
    sources = await _sources(request, site.library)

    def work() -> str:
        delivery, switches = tour.delivery(sources), tour.switches(sources)
        return render("learn/experiments.html", delivery=delivery, switches=switches)

    return await on_model(request, work)


@router.get("/learn/maps")
async def maps(request: Request) -> str:
    sketches = await _sketches(request)

    def work() -> str:
        from funny.scoring import explain

        found = explain.embedding_maps([sketch.clip for sketch in sketches])
        figures = {name: why.embeddings(points) for name, points in found.items()}
        return render("learn/maps.html", maps=figures)

    return await on_model(request, work)


async def _sources(request: Request, library: Library) -> list[tour.Source]:
    return await asyncio.to_thread(_recordings, library) + await _sketches(request)


async def _sketches(request: Request) -> list[tour.Source]:
    """They need a place in the queue only if they have yet to be analysed."""
    sketches = sample.sketches().values()

    def opened(cancel: threading.Event | None = None) -> list[tour.Source]:
        return [
            tour.Source(s.slug, s.title, f"sample/{s.slug}.mp4", clip_cache.sketch_clip(s, cancel))
            for s in sketches
        ]

    if await asyncio.to_thread(lambda: all(map(clip_cache.sketch_is_ready, sketches))):
        return await asyncio.to_thread(opened)
    return await in_queue(request, opened)


def _recordings(library: Library) -> list[tour.Source]:
    """The real examples, if it was the checkpoint in use that scored them."""
    sources = []
    for example in clips.examples(library):
        if isinstance(stored := clips.to_open(library, example.slug), clips.Stored):
            clip = saved.open_clip(stored.folder)
            video = f"ui/episodes/{stored.episode_id}/preview.mp4"
            if clip.analysis.checkpoint == checkpoint_key(settings().checkpoint):
                sources.append(
                    tour.Source(example.slug, example.title, video, clip, example.credit)
                )
    return sources
