"""The Viewer tab: a visitor's smiles on the timeline of the clip that they analysed."""

from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.responses import HTMLResponse

from funny.core import sample, summary
from funny.core.records import Analysis
from funny.display import markup
from funny.display.clip import score_bar
from funny.display.markup import escape
from funny.display.timeline import timeline
from funny.web.site import OwnJob, Site, task

if TYPE_CHECKING:
    from funny.amusement.reaction import Reaction

RESPONSE_SECONDS = 2  # after a line, in which a smile still counts for it

router = APIRouter(default_response_class=HTMLResponse)


@router.get("/ui/viewer")
def tab(site: Site, job: str = "") -> str:
    own = site.jobs.get(job)
    about = """<h3>Watch a clip, and see when you smiled</h3>
<p class="scope">A smile detector looks at five frames a second. It is not FACS coding, and a smile
is not the same as amusement.</p>"""
    if not own or not own.clip.preview:
        links = "".join(
            f'<a href="{markup.address(tab="viewer", example=slug)}">{escape(sketch.title)}</a>'
            for slug, sketch in sample.sketches().items()
        )
        return f"""<section class="card">{about}<p>Analyse a clip of your own first, or pick a
synthetic sketch:</p><div class="controls">{links}</div></section>"""
    return f"""<div class="columns"><section class="card"><h3>{escape(own.title)}</h3>
<video id="stimulus" controls playsinline src="jobs/{own.token}/preview.mp4"></video></section>
<section class="card">{about}
<form action="jobs/{own.token}/reaction" method="post" data-into="#reaction">
<p>Recording turns on your camera, without sound, until 3 s after the clip ends. The video goes to
this server, and is deleted as soon as it is measured.</p>
<div class="controls">
<button type="button" id="record" class="leads">Use my camera and play</button>
<button type="button" id="stop-recording" hidden>Stop</button></div>
<video id="mirror" muted playsinline hidden></video>
<label>Or upload a reaction video<input type="file" name="file" required></label>
<div class="controls"><label>Seconds into it at which the clip starts
<input type="number" name="offset" value="0" step="any" required></label>
<button>Measure</button></div>
</form></section></div><section id="reaction" class="card" aria-live="polite"></section>"""


@router.post("/jobs/{token}/reaction")
async def measure(
    request: Request,
    job: OwnJob,
    file: UploadFile,
    offset: Annotated[float, Form(ge=-86_400, le=86_400)] = 0,
) -> str:
    def work() -> str:
        from funny.amusement import reaction

        found = reaction.measure(recording, running.job.workspace, running.step)
        return _result(job.clip.analysis, found.shifted(-offset))

    async with task(request) as running:
        recording = await running.save(file, "file")
        return await running.run(work)


def _percent(share: float | None) -> str:
    return "No face" if share is None else f"{share:.0%}"


def _result(analysis: Analysis, reaction: "Reaction") -> str:
    notes = markup.notes([*reaction.notes, "The recording has been deleted."])
    if reaction.share() is None:
        return f"<h3>No smile could be measured</h3>{notes}"
    shares = {"whole clip": reaction.share(0, analysis.duration)} | reaction.parts(
        analysis.duration
    )
    parts = "".join(
        markup.verdict("smile", name.capitalize(), _percent(share), "")
        for name, share in shares.items()
    )
    rows = [
        (
            summary.clock(moment.start),
            escape(summary.words(moment)),
            _percent(reaction.share(moment.start, moment.end + RESPONSE_SECONDS)),
            f"{moment.heard_laugh_seconds:.1f} s" if moment.heard_laugh_seconds else "",
            score_bar(moment.score),
        )
        for moment in analysis.moments
        if moment.start <= reaction.timeline[-1].time
    ]
    curve = [(point.time, point.smile) for point in reaction.timeline]
    return f"""<h3>% Smile <small>the share of frames with a face in which it smiles</small></h3>
<div class="verdicts">{parts}</div>{notes}{timeline(analysis, curve)}
<h4>By moment, with the {RESPONSE_SECONDS} s after it</h4>
{markup.grid(("Time", "Line", "% Smile", "Heard", "Predicted"), rows)}"""
