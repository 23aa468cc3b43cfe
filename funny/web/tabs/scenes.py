"""The Scenes tab. The form holds the layout, so the server keeps nothing of a picture."""

import json
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.responses import HTMLResponse
from PIL import Image

from funny.core.errors import NotFound
from funny.core.settings import settings
from funny.display import markup
from funny.display.markup import escape
from funny.media import preview as previews
from funny.scenes import judging, load_scene_model
from funny.scenes.layouts import Scene, Thing, parse_layout
from funny.web.site import Site, task

if TYPE_CHECKING:
    from funny.scenes.model import Judged

SHOWN_SIDE = 900
OUT_OF_PLACE = 0.5
EXAMPLE = [
    Thing(name=name, x=x, y=y)
    for name, x, y in (
        ("refrigerator", 0.15, 0.45),
        ("microwave", 0.42, 0.28),
        ("oven", 0.42, 0.7),
        ("sink", 0.66, 0.52),
        ("giraffe", 0.86, 0.34),
        ("bowl", 0.8, 0.72),
    )
]

router = APIRouter(prefix="/ui/scenes", default_response_class=HTMLResponse)


@router.get("")
def tab(job: str = "", second: int = 0) -> str:
    first = (
        f"ui/scenes/frame{markup.address(job=job, second=second)}" if job else "ui/scenes/example"
    )
    return f"""<form class="card" action="ui/scenes" method="post" data-live data-into="#scene">
<h3>What is out of place in a picture?</h3><p class="scope">It finds everyday objects, and asks how
unexpected each is among the others. That is incongruity, which is not the same as being funny.</p>
<label>A picture of up to {settings().max_picture_megapixels:g} megapixels, or a layout in JSON.
It is deleted once it is measured.
<input type="file" name="file" accept="image/*,.json"></label></form>
<div id="scene" data-load="{first}" aria-live="polite"></div>"""


@router.get("/example")
def example() -> str:
    return _result(EXAMPLE, None, "An example layout: a kitchen with a guest.")


@router.get("/frame")
async def frame(site: Site, request: Request, job: str, second: int) -> str:
    if not (own := site.jobs.get(job)):
        raise NotFound("That analysis has expired.")

    def work() -> str:
        picture = previews.still(own.clip.preview, second)
        return _result(judging.detect(picture), picture)

    async with task(request) as running:
        return await running.run(work)


@router.post("")
async def upload(request: Request, file: UploadFile) -> str:
    async with task(request) as running:
        path = await running.save(file, "file")
        return await running.run(lambda: _result(*judging.read_scene(path)))


@router.post("/swap")
def swap(layout: Annotated[str, Form()], name: Annotated[list[str], Form()]) -> str:
    original = parse_layout(layout, "The layout")
    things = [t.model_copy(update={"name": n[:80]}) for t, n in zip(original, name, strict=False)]
    return _judged(things, original)


def _result(scene: Scene, picture: Image.Image | None, caption: str = "") -> str:
    source = markup.image_source(previews.jpeg(picture, SHOWN_SIDE)) if picture else ""
    image = f'<img alt="The picture" src="{source}">' * bool(picture)
    return f"""<div class="columns"><section class="card"><div class="scene">{image}
<div id="marks"></div></div><small>{caption}</small></section>
<section class="card" id="objects">{_judged(scene, scene)}</section></div>"""


def _judged(scene: Scene, original: Scene) -> str:
    verdict = judging.judge(scene)
    if verdict.incongruity is None:
        return f"<h3>Nothing to judge</h3>{markup.notes(verdict.notes)}"
    before = verdict if scene == original else judging.judge(original)
    was = f"; it was {before.incongruity or 0:.0%}" * (scene != original)
    figures = markup.verdict(
        "predicted", "Incongruity", f"{verdict.incongruity:.0%}", f"of the oddest object{was}"
    )
    if verdict.funniness is not None:
        caption = "on the scale of its ratings" + f"; it was {before.funniness}" * bool(was)
        figures += markup.verdict("heard", "Funniness", f"{verdict.funniness:.1f}", caption)
    marks = "".join(
        f'<span class="{"odd" * _is_odd(one)}" style="left:{one.x:.1%};top:{one.y:.1%}">'
        f"{escape(one.name)}</span>"
        for one in verdict.objects
    )
    rows = [
        (
            _picker(one, first.name),
            "–"
            if one.incongruity is None
            else f"<b>{one.incongruity:.0%}</b>" + " out of place" * _is_odd(one),
            f"<small>{escape(', '.join(one.replacements))}</small>",
            f"<small>{escape(', '.join(one.odd_replacements))}</small>",
        )
        for one, first in zip(verdict.objects, original, strict=False)
    ]
    layout = json.dumps({"objects": [thing.model_dump() for thing in original]})
    return f"""<template data-for="marks">{marks}</template><div class="verdicts">{figures}</div>
<form action="ui/scenes/swap" method="post" data-live data-into="#objects">
<input type="hidden" name="layout" value="{escape(layout)}">
{markup.grid(("Swap an object", "Incongruity", "More ordinary", "Less ordinary"), rows, "objects")}
</form>{markup.notes(verdict.notes)}"""


def _is_odd(one: "Judged") -> bool:
    return (one.incongruity or 0) > OUT_OF_PLACE


def _picker(one: "Judged", original: str) -> str:
    groups = {
        "Now": list(dict.fromkeys([one.name, original])),
        "More ordinary": one.replacements,
        "Less ordinary": one.odd_replacements,
        "All": load_scene_model().vocabulary.names,
    }
    options = "".join(
        f'<optgroup label="{label}">'
        + "".join(f"<option>{escape(name)}</option>" for name in names)
        + "</optgroup>"
        for label, names in groups.items()
    )
    return f'<select name="name" aria-label="Swap the {escape(one.name)}">{options}</select>'
