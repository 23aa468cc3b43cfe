"""The Analyse tab's "Why this score?": try other inputs, and look inside."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse

from funny.core import summary
from funny.core.records import MODALITIES, Clip
from funny.display import why
from funny.display.rendering import render
from funny.runtime.model_thread import import_in_turn
from funny.web.site import MomentIndex, OwnJob, on_model

SHOWN_SECONDS = 8

# The first check waits for the models' thread, and must not use up those that answer the polls.
_checking = ThreadPoolExecutor(1, "checking")

router = APIRouter(prefix="/jobs/{token}/moments/{index}", default_response_class=HTMLResponse)


@router.get("/why")
async def panel(job: OwnJob, index: MomentIndex) -> str:
    clip = job.clip
    if not clip.tokens or not await asyncio.wrap_future(_checking.submit(_can_rescore, clip)):
        return render("analyse/why/unavailable.html", is_saved=not clip.tokens)
    # Words can be tried even where there were none.
    parts = zip(MODALITIES, clip.tokens[index], strict=True)
    return render(
        "analyse/why/panel.html",
        moment=clip.analysis.moments[index],
        index=index,
        base=f"jobs/{job.token}/moments/{index}",
        modalities=[name for name, part in parts if part is not None or name == "text"],
    )


@router.post("/what-if")
async def what_if(
    request: Request,
    job: OwnJob,
    index: MomentIndex,
    text: Annotated[str, Form()] = "",
    use: Annotated[list[str] | None, Form()] = None,
) -> str:
    def work() -> str:
        from funny.scoring import explain

        changed = explain.what_if(clip := job.clip, index, text, use or ())
        moment = clip.analysis.moments[index]
        return render("analyse/why/comparison.html", moment=moment, changed=changed)

    return await on_model(request, work)


@router.get("/inside")
async def inside(request: Request, job: OwnJob, index: MomentIndex) -> str:
    def work() -> str:
        from funny.media import prosody
        from funny.scoring import explain

        clip = job.clip
        names, cross, own = explain.attention_maps(clip, index)
        span = summary.last_seconds(clip.analysis.moments[index], SHOWN_SECONDS)
        sound = prosody.measure(clip.preview, *span) if clip.preview else None
        return render(
            "analyse/why/inside.html",
            word_weights=explain.word_weights(clip, index),
            sound=why.sound(*sound) if sound else None,
            cross_attention=why.attention(names, cross),
            self_attention=why.attention(names, own),
        )

    return await on_model(request, work)


def _can_rescore(clip: Clip) -> bool:
    import_in_turn("funny.scoring.explain")
    from funny.scoring import explain

    return explain.can_rescore(clip)
