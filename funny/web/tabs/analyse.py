"""The Analyse tab's results. The page asks for a job's parts until nothing is at work."""

import json
import secrets
from pathlib import PurePath
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.responses import FileResponse, HTMLResponse
from starlette.background import BackgroundTask

from funny.core import sample, summary
from funny.core.errors import Cancelled, NotFound
from funny.core.settings import settings
from funny.display import clip as parts
from funny.display import markup, moment
from funny.display.markup import escape
from funny.display.timeline import timeline
from funny.export import formats
from funny.library import snapshots
from funny.llm import endpoint, prompts
from funny.media import preview as previews
from funny.media.decoded_files import PREVIEW
from funny.pipeline import saved
from funny.server.jobs import Job
from funny.web.site import MomentIndex, OwnJob, Site, task

PRIVATE = {"Cache-Control": "private, max-age=600"}
FRAME = """
<div id="activity"><div id="status" aria-live="polite"></div>
<button id="cancel" type="button" hidden>Cancel</button></div>
<div id="results" hidden>
  <div id="heading"></div>
  <div id="player"></div>
  <div id="timeline" class="card"></div>
  <section id="moment" class="card" aria-live="polite"></section>
  <details id="why-box" class="card">
    <summary>Why this score? Switch an input off, or change the words</summary>
    <div id="why"></div></details>
  <div id="rest" class="columns">
    <section id="overview" class="card"></section><section id="transcript" class="card"></section>
    <section id="llm" class="card"><h3>Against a text-only LLM</h3>
      <div id="dissent"></div><div id="prompt"></div></section>
    <div class="stack"><section id="cast" class="card"></section>
      <section id="exports" class="card"></section></div>
  </div>
</div>"""

router = APIRouter()


@router.post("/jobs")
def open_prepared(site: Site, example: str = "", episode: int = 0) -> dict[str, str]:
    """A sketch, or an indexed episode, without analysing it again."""
    if example in sample.sketches():
        return {"job": site.jobs.open_sketch(sample.sketches()[example]).token}
    if site.library.rows("FROM episodes WHERE episode_id = ? AND media = ?", [episode, PREVIEW]):
        return {"job": site.jobs.open(saved.open_clip(snapshots.media_folder(episode))).token}
    raise NotFound("That clip is not in the library, or may not be shown here.")


@router.get("/jobs/{token}")
def view(site: Site, job: OwnJob, version: int = -1) -> dict[str, Any]:
    """Its HTML parts by element; only the status if the clip is still at `version`."""
    now, finished = job.version, job.finished.is_set()
    site.follow_up.watch(job)
    state, analysis = site.follow_up.state(job), job.clip.analysis
    shown = {"status": _status(site, job)}
    if now != version and analysis.duration:
        pending = (
            "There is none, since it stopped early." if job.error else "It follows at the end."
        )
        shown |= {
            "heading": _heading(job),
            "player": _player(job),
            "timeline": timeline(analysis),
            "overview": parts.overview(analysis)
            if job.stage == "done"
            else f"<h3>Summary</h3><p>{pending}</p>",
            "transcript": parts.transcript(analysis),
            "dissent": _llm_status(state.fraction, state.error, finished) + parts.dissent(analysis),
            "prompt": _prompt_form(job, state.prompt or prompts.Prompt()) * finished,
            "cast": parts.cast(analysis) if finished else "",
            "exports": _exports(job) * finished,
        }
    return {
        "version": now,
        "finished": finished,
        "working": not finished or state.fraction is not None or now != job.version,
        "best": next(iter(summary.best_predicted(analysis)), None),
        "parts": shown,
    }


@router.post("/jobs/{token}/cancel")
def cancel(site: Site, job: OwnJob) -> Response:
    job.workspace.cancel.set()
    site.follow_up.stop(job)
    return Response()


@router.get("/jobs/{token}/preview.mp4")
def preview(job: OwnJob) -> FileResponse:
    if not job.clip.preview:
        raise NotFound("This analysis has no preview.")
    return FileResponse(job.clip.preview, headers=PRIVATE)


@router.get("/jobs/{token}/frames/{second}.jpg")
def frame(job: OwnJob, second: int) -> Response:
    return Response(previews.thumbnail(job.clip.preview, second), 200, PRIVATE, "image/jpeg")


@router.get("/jobs/{token}/moments/{index}")
def card(job: OwnJob, index: MomentIndex) -> HTMLResponse:
    chosen = job.clip.analysis.moments[index]
    times = chosen.frame_times[-moment.FRAMES_SHOWN :] if job.clip.preview else ()
    frames = [(time, f"jobs/{job.token}/frames/{time}.jpg") for time in times]
    link = markup.address(tab="scenes", job=job.token, second=times[-1] if times else 0)
    scenes = f'<p><small><a href="{link}">What is odd in this picture?</a></small></p>'
    return HTMLResponse(moment.card(chosen, frames) + scenes * bool(times))


@router.post("/jobs/{token}/llm")
def ask_llm(
    site: Site,
    job: OwnJob,
    system: Annotated[str, Form()] = "",
    few_shot: Annotated[bool, Form()] = False,
) -> Response:
    site.follow_up.ask(job, prompts.Prompt(system.strip(), few_shot))
    return Response()


@router.post("/jobs/{token}/export")
async def export(
    request: Request, job: OwnJob, name: Annotated[str, Form()], laughter: UploadFile | None = None
) -> FileResponse:
    if not (form := formats.FORMATS.get(name)):
        raise NotFound("There is no such format.")
    job.workspace.folder.mkdir(parents=True, exist_ok=True)
    target = job.workspace.folder / f"{secrets.token_hex(8)}{form.ending}"
    async with task(request) as work:
        own = await work.save(laughter, "laughter") if laughter and laughter.filename else None
        await work.run(lambda: formats.write(name, job.clip, target, own))
    stem = PurePath(job.title).stem + f" {name}" * form.needs_recording
    return FileResponse(
        target, filename=stem + form.ending, background=BackgroundTask(target.unlink)
    )


def _status(site: Site, job: Job) -> str:
    if isinstance(job.error, Cancelled):
        return '<p class="caution">Cancelled.</p>'
    if job.finished.is_set():
        return markup.alert(str(job.error)) if job.error else ""
    label, amount = summary.STAGES[job.stage], f'value="{job.fraction:.2f}"' * bool(job.fraction)
    if place := site.jobs.queue.place(job.ticket):
        label, amount = f"You are number {place} in the queue", ""
    elif site.jobs.loading:
        label, amount = f"Loading {site.jobs.loading}", ""
    return f"""<p class="working">{label}…<progress aria-label="{label}" {amount}></progress></p>"""


def _heading(job: Job) -> str:
    tags = '<span class="tag">synthetic</span>' * job.synthetic
    tags += '<span class="tag">incomplete</span>' * bool(job.error)
    length = summary.clock(job.clip.analysis.duration)
    return f"<h2>{escape(job.title)} <small>{length}</small> {tags}</h2>"


def _player(job: Job) -> str:
    if job.clip.preview:
        source = f"jobs/{job.token}/preview.mp4"
        return f'<video controls playsinline preload="auto" src="{source}"></video>'
    return "" if job.finished.is_set() else '<div class="waiting">Preparing the player…</div>'


def _llm_status(fraction: float | None, error: str | None, finished: bool) -> str:
    if fraction is not None:
        bar = f'<progress aria-label="Asking the LLM" value="{fraction:.2f}"></progress>'
        return f'<p class="working">Asking the LLM…{bar}</p>'
    return markup.alert(error) if error else "<p>It follows the main result.</p>" * (not finished)


def _prompt_form(job: Job, prompt: prompts.Prompt) -> str:
    presets = "".join(
        f'<button type="button" data-fill="{escape(json.dumps(text))}">{kind.title()}</button>'
        for kind, text in prompts.SYSTEM_PROMPTS.items()
    )
    turns = prompts.Prompt().messages("(the line before)", "(the line)")[1:]
    examples = escape("\n".join(turn["content"] for turn in turns).replace("No.\n", "No. → "))
    limit = settings().max_prompt_characters
    return f"""<form action="jobs/{job.token}/llm" method="post" data-changes-job>{leaves_machine()}
<details><summary>Read or edit the prompt</summary>
<label>System prompt, up to {limit:,} characters
<textarea name="system" rows="4" maxlength="{limit}">{escape(prompt.system)}</textarea></label>
<div class="controls">{presets}
{markup.checkbox("few_shot", "Few-shot: ten funny and ten unfunny examples", prompt.few_shot)}</div>
<pre>{examples}</pre></details>
<div class="controls"><button>Ask the LLM</button>
<a href="{markup.address(tab="learn")}#scoreboard">See the scoreboard</a></div>
<output></output></form>"""


def leaves_machine() -> str:
    notice = f"Asking sends the words to {escape(endpoint.host())}, so they leave this machine."
    return f'<p class="caution">{notice}</p>' * bool(endpoint.host())


def _exports(job: Job) -> str:
    playable = bool(job.clip.preview)
    offers_track = playable and not job.clip.analysis.laughs
    buttons = "".join(
        f'<button name="name" value="{name}">{form.label}</button>'
        for name, form in formats.FORMATS.items()
        if (offers_track if name == "laugh-track" else playable or not form.needs_recording)
    )
    own = '<label>Your own laughter for it, if you like<input type="file" name="laughter"></label>'
    return f"""<h3>Take it away</h3><form action="jobs/{job.token}/export" method="post">
<div class="controls">{buttons}</div>{own * offers_track}<output></output></form>"""
