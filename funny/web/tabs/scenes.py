"""The Scenes tab. The form holds the layout, so the server keeps nothing of a picture."""

import threading
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.responses import HTMLResponse
from PIL import Image

from funny.core.errors import NotFound
from funny.core.settings import settings
from funny.display.rendering import image_source, render
from funny.media import preview as previews
from funny.scenes import judging, load_scene_model
from funny.scenes.layouts import Scene, Thing, parse_layout
from funny.web.site import Site, in_queue, task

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
def tab(site: Site, job: str = "", second: int = 0) -> str:
    own = site.jobs.get(job)
    is_drawn = bool(own and own.synthetic)
    return render("scenes/tab.html", job=job, second=second, is_drawn=is_drawn, limits=settings())


@router.get("/example")
async def example(request: Request) -> str:
    caption = "An example layout: a kitchen with a guest."
    return await in_queue(request, lambda _: _result(EXAMPLE, None, caption))


@router.get("/frame")
async def frame(site: Site, request: Request, job: str, second: int) -> str:
    if not (own := site.jobs.get(job)):
        raise NotFound("That analysis has expired.")

    def work(_: threading.Event) -> str:
        picture = previews.still(own.clip.preview, second)
        return _result(judging.detect(picture), picture)

    return await in_queue(request, work)


@router.post("")
async def upload(request: Request, file: UploadFile) -> str:
    async with task(request) as running:
        path = await running.save(file, "file")
        return await running.run(lambda: _result(*judging.read_scene(path)))


@router.post("/swap")
async def swap(
    request: Request, layout: Annotated[str, Form()], name: Annotated[list[str], Form()]
) -> str:
    original = parse_layout(layout, "The layout")
    things = [t.model_copy(update={"name": n[:80]}) for t, n in zip(original, name, strict=False)]
    return await in_queue(request, lambda _: _judged(things, original))


def _result(scene: Scene, picture: Image.Image | None, caption: str = "") -> str:
    source = image_source(previews.jpeg(picture, SHOWN_SIDE)) if picture else None
    return render(
        "scenes/result.html", picture=source, caption=caption, objects=_judged(scene, scene)
    )


def _judged(scene: Scene, original: Scene) -> str:
    return render(
        "scenes/objects.html",
        verdict=judging.judge(scene),
        before=None if scene == original else judging.judge(original),
        layout={"objects": [thing.model_dump() for thing in original]},
        vocabulary=load_scene_model().vocabulary.names,
        is_odd=_is_odd,
    )


def _is_odd(one: "Judged") -> bool:
    return (one.incongruity or 0) > OUT_OF_PLACE
