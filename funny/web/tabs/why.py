"""The Analyse tab's "Why this score?": try other inputs, look inside, and correct a line."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import HTMLResponse

from funny.core import summary
from funny.core.records import MODALITIES
from funny.display import why
from funny.display.rendering import render
from funny.runtime.model_thread import in_turn
from funny.web.site import MomentIndex, OwnJob, Site

SHOWN_SECONDS = 8

router = APIRouter(prefix="/jobs/{token}/moments/{index}", default_response_class=HTMLResponse)

Text = Annotated[str, Form()]


@router.get("/why")
def panel(job: OwnJob, index: MomentIndex) -> str:
    chosen, base = job.clip.analysis.moments[index], f"jobs/{job.token}/moments/{index}"
    return render("analyse/why/panel.html", moment=chosen, base=base, modalities=MODALITIES)


@router.post("/what-if")
def what_if(
    job: OwnJob,
    index: MomentIndex,
    text: Text = "",
    use: Annotated[list[str] | None, Form()] = None,
) -> str:
    def work() -> str:
        from funny.scoring import explain

        changed = explain.what_if(clip := job.clip, index, text, use or ())
        moment = clip.analysis.moments[index]
        return render("analyse/why/comparison.html", moment=moment, changed=changed)

    return in_turn(work)


@router.post("/correct")
def correct(
    site: Site, job: OwnJob, index: MomentIndex, text: Text = "", speaker: Text = ""
) -> Response:
    site.follow_up.correct(job, index, text, speaker)
    return Response()


@router.get("/inside")
def inside(job: OwnJob, index: MomentIndex) -> str:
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

    return in_turn(work)
