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
from funny.web.guard import UPLOAD_FORM_LIMITS
from funny.web.site import Site, in_queue, question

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
    return await in_queue(request, lambda cancel: _result(EXAMPLE, None, cancel, caption))


@router.get("/frame")
async def frame(site: Site, request: Request, job: str, second: int) -> str:
    if not (own := site.jobs.get(job)):
        raise NotFound("That analysis has expired.")

    def work(cancel: threading.Event) -> str:
        picture = previews.still(own.clip.preview, second)
        return _result(judging.detect(picture, cancel), picture, cancel)

    return await in_queue(request, work)


@router.post("", form_limits=UPLOAD_FORM_LIMITS)
async def upload(request: Request, file: UploadFile) -> str:
    async with question(request) as running:
        path, cancel = await running.save(file, "file"), running.job.workspace.cancel
        return await running.run(lambda: _result(*judging.read_scene(path, cancel), cancel))


@router.post("/swap")
async def swap(
    request: Request, layout: Annotated[str, Form()], name: Annotated[list[str], Form()]
) -> str:
    original = parse_layout(layout, "The layout")
    things = [t.model_copy(update={"name": n[:80]}) for t, n in zip(original, name, strict=False)]
    return await in_queue(request, lambda cancel: _judged(things, original, cancel))


def _result(
    scene: Scene, picture: Image.Image | None, cancel: threading.Event, caption: str = ""
) -> str:
    source = image_source(previews.jpeg(picture, SHOWN_SIDE)) if picture else None
    return render(
        "scenes/result.html", picture=source, caption=caption, objects=_judged(scene, scene, cancel)
    )


def _judged(scene: Scene, original: Scene, cancel: threading.Event) -> str:
    return render(
        "scenes/objects.html",
        verdict=judging.judge(scene, cancel),
        before=None if scene == original else judging.judge(original, cancel),
        layout={"objects": [thing.model_dump() for thing in original]},
        vocabulary=load_scene_model().vocabulary.names,
        is_odd=_is_odd,
    )


def _is_odd(one: Judged) -> bool:
    return (one.incongruity or 0) > OUT_OF_PLACE
