"""The Analyse tab's inputs, and the job that they start.

Gradio's own preprocessing is off, since it would open untrusted media in the server's process.

Only the click on Analyse may use Gradio's queue. A page's queued events share one stream, which
the server closes when the last of them ends. An event that joins while that notice is on its way
finds the stream still open, opens no other, and never gets its answer. So whatever else the form
asks of the server goes to an address of our own, as the choice of tracks does.
"""

from pathlib import Path
from typing import Annotated, Any
from weakref import WeakKeyDictionary

import gradio as gr
from fastapi import APIRouter, Form

from funny.core import sample
from funny.core.errors import BadInput, FunnyError
from funny.core.records import Request
from funny.core.settings import settings
from funny.display.rendering import render
from funny.media.recording import list_tracks
from funny.pipeline import saved
from funny.server.jobs import Job, Jobs, for_visitor
from funny.text import inputs
from funny.web.site import Site

AUTOMATIC = -1
EVENT = {"show_progress": "hidden", "api_visibility": "private", "preprocess": False}
SCRIPT_HINT = (
    "ANA: I read a book about anti-gravity.\nBEN: Was it any good?\nANA: I couldn't put it down."
)
NOTHING_YET = {
    "upload": "Choose a file first, and wait until it has uploaded.",
    "webcam": "Record a clip first.",
    "microphone": "Record something first.",
    "script": "Paste a script first.",
}

router = APIRouter()
_upload_folders: WeakKeyDictionary[Jobs, Path] = WeakKeyDictionary()  # one for each server


def html(value: str) -> gr.HTML:
    return gr.HTML(str(value), apply_default_css=False, js_on_load=None)


def build(jobs: Jobs, uploads: Path) -> None:
    _upload_folders[jobs] = uploads
    with gr.Row(elem_id="start"):
        with gr.Column(min_width=300):
            form = _Form(uploads)
            button = gr.Button("Analyse", variant="primary", elem_id="analyse")
            problem = html(_limits())
        with gr.Column(min_width=300):
            html(render("analyse/examples.html", sketches=sample.sketches().values()))
    token = gr.Textbox(visible=False)

    def start(values: dict[Any, Any]) -> tuple[str, str]:
        try:
            return form.start(values, jobs).token, _limits()
        except (FunnyError, OSError) as error:
            return "", _limits(str(for_visitor(error)))

    started = button.click(start, form.fields, [token, problem], **EVENT)
    started.then(None, token, js=_in_browser("showJob"))


@router.post("/ui/tracks")
def track_choices(site: Site, path: Annotated[str, Form()] = "") -> list[dict[str, Any]]:
    """Updates for the two lists, each shown only where the uploaded file has a choice."""
    try:
        file = _uploaded(_upload_folders[site.jobs], path)
        is_media = not inputs.is_text(file) and not saved.is_saved(file)
        tracks = list_tracks(file) if is_media else {}
    except FunnyError:  # A bad file is reported when it is analysed.
        tracks = {}
    audio, subtitles = (
        [(f"{name} {n}: {label}", n) for n, label in enumerate(tracks.get(kind, ()), 1)]
        for kind, name in (("audio", "Track"), ("subtitles", "Subtitles"))
    )
    default = [("Automatic", AUTOMATIC)]
    words = [*default, *subtitles, ("Transcription", 0)]
    return [
        gr.update(choices=default + audio, value=AUTOMATIC, visible=len(audio) > 1),
        gr.update(choices=words, value=AUTOMATIC, visible=bool(subtitles)),
    ]


class _Form:
    def __init__(self, uploads: Path) -> None:
        self.uploads = uploads
        self.source = gr.Textbox("upload", visible=False)
        with gr.Tabs(elem_id="sources"):
            with gr.Tab("Upload") as upload:
                label = "Video, audio, subtitles, a script or a saved analysis"
                self.file = gr.File(label=label, height=190, elem_id="file")
            with gr.Tab("Webcam") as webcam:
                self.webcam = gr.Video(
                    sources=["webcam"],
                    include_audio=True,
                    webcam_options=gr.WebcamOptions(mirror=False),
                    show_label=False,
                    height=280,
                    elem_id="webcam",
                )
            with gr.Tab("Mic") as microphone:
                self.microphone = gr.Audio(
                    sources=["microphone"], show_label=False, elem_id="microphone"
                )
            with gr.Tab("Script") as script:
                self.script = gr.Textbox(
                    label="Paste a script", placeholder=SCRIPT_HINT, lines=6, elem_id="script"
                )
        for name, tab in zip(NOTHING_YET, (upload, webcam, microphone, script), strict=True):
            tab.select(None, outputs=self.source, js=f"() => '{name}'")
        with gr.Row(elem_id="tracks"):
            self.audio_track = gr.Dropdown(label="Audio track", visible=False)
            self.subtitle_track = gr.Dropdown(label="Words from", visible=False)
        with gr.Accordion("Subtitles, transcript and timing", open=False, elem_id="options"):
            self.subtitles = gr.File(
                label="Subtitles (SRT, VTT or ASS)", height=150, elem_id="subtitles"
            )
            self.transcript = gr.Textbox(
                label="Transcript or script",
                info="It is timed against the recording. With subtitles, it names their speakers.",
                lines=2,
                max_lines=8,
            )
            self.precise = gr.Checkbox(
                label="Precise timing",
                info="Aligns each word to the sound. Slower, and English only.",
            )
        tracks = [self.audio_track, self.subtitle_track]
        self.file.change(None, self.file, tracks, js=_in_browser("trackChoices"))
        self.fields = {value for value in vars(self).values() if value is not uploads}

    def start(self, values: dict[Any, Any], jobs: Jobs) -> Job:
        source = values[self.source]
        media = {"upload": self.file, "webcam": self.webcam, "microphone": self.microphone}
        file = self._uploaded(values[media[source]]) if source in media else None
        subtitles = self._uploaded(values[self.subtitles])
        pasted = str(values[self.transcript if source in media else self.script] or "").strip()
        if not (file if source in media else pasted):
            raise BadInput(NOTHING_YET.get(source, NOTHING_YET["script"]))
        audio_track, subtitle_track = (
            number if source == "upload" and isinstance(number, int) and number >= 0 else None
            for number in (values[self.audio_track], values[self.subtitle_track])
        )
        title = "Your recording" if file else "Your script"
        job = jobs.create(file.name if file and source == "upload" else title, preview=True)
        try:
            script = job.workspace.folder / "The pasted text.txt"
            script.write_text(pasted, encoding="utf-8", errors="replace")
            request = Request(script)
            if file:
                request = Request(
                    _linked(file, job.workspace.folder / "file"),
                    subtitles and _linked(subtitles, job.workspace.folder / "subtitles"),
                    script if pasted else None,
                    bool(values[self.precise]),
                    audio_track,
                    subtitle_track,
                )
        except OSError:
            jobs.remove(job)
            raise
        jobs.analyse(job, request)
        return job

    def _uploaded(self, payload: dict[str, Any] | None) -> Path | None:
        return _uploaded(self.uploads, payload["path"]) if payload else None


def _uploaded(uploads: Path, name: str) -> Path:
    path = Path(name).resolve() if "\0" not in name else None
    if not path or not path.is_relative_to(uploads) or not path.is_file():
        raise BadInput("That upload has expired; choose the file again.")
    return path


def _in_browser(function: str) -> str:
    """Gradio takes a script as text; this one calls a function of analyse/start.js."""
    module = "new URL('ui/scripts/analyse/start.js', document.baseURI)"
    return f"async (value) => (await import({module})).{function}(value)"


def _linked(file: Path, folder: Path) -> Path:
    """A name of the job's own, so that the upload may expire while the job waits."""
    folder.mkdir()
    (folder / file.name).hardlink_to(file)
    return folder / file.name


def _limits(problem: str = "") -> str:
    return str(render("analyse/limits.html", problem=problem, limits=settings()))
