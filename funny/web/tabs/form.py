"""The Analyse tab's inputs, and the job that they start.

Gradio's own preprocessing is off, since it would open untrusted media in the server's process.
"""

from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from funny.core import sample
from funny.core.errors import BadInput, FunnyError
from funny.core.records import Request
from funny.core.settings import settings
from funny.display.markup import address, alert, escape
from funny.media.recording import list_tracks
from funny.pipeline import saved
from funny.server.jobs import Job, Jobs, for_visitor
from funny.text import inputs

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

Html = partial(gr.HTML, apply_default_css=False, js_on_load=None)


def build(jobs: Jobs, uploads: Path) -> None:
    with gr.Row(elem_id="start"):
        with gr.Column(min_width=300):
            form = _Form(uploads)
            button = gr.Button("Analyse", variant="primary", elem_id="analyse")
            problem = Html(_limits())
        with gr.Column(min_width=300):
            Html(_examples())
    token = gr.Textbox(visible=False)

    def start(values: dict[Any, Any]) -> tuple[str, str]:
        try:
            return form.start(values, jobs).token, _limits()
        except (FunnyError, OSError) as error:
            return "", alert(str(for_visitor(error))) + _limits()

    started = button.click(start, form.fields, [token, problem], **EVENT)
    started.then(None, token, js="(job) => { if (job) funny.go({ tab: 'analyse', job }); }")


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
        self.file.change(self._track_choices, self.file, tracks, **EVENT)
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
        if not payload:
            return None
        path = Path(payload["path"]).resolve()
        if not path.is_relative_to(self.uploads) or not path.is_file():
            raise BadInput("That upload has expired; choose the file again.")
        return path

    def _track_choices(self, payload: dict[str, Any] | None) -> tuple[Any, Any]:
        """A choice only where the file has one. A bad file is reported when it is analysed."""
        try:
            file = self._uploaded(payload)
            is_media = file and not inputs.is_text(file) and not saved.is_saved(file)
            tracks = list_tracks(file) if file and is_media else {}
        except FunnyError:
            tracks = {}
        audio, subtitles = (
            [(f"{name} {n}: {label}", n) for n, label in enumerate(tracks.get(kind, ()), 1)]
            for kind, name in (("audio", "Track"), ("subtitles", "Subtitles"))
        )
        default = [("Automatic", AUTOMATIC)]
        words = [*default, *subtitles, ("Transcription", 0)]
        return (
            gr.Dropdown(default + audio, value=AUTOMATIC, visible=len(audio) > 1),
            gr.Dropdown(words, value=AUTOMATIC, visible=bool(subtitles)),
        )


def _linked(file: Path, folder: Path) -> Path:
    """A name of the job's own, so that the upload may expire while the job waits."""
    folder.mkdir()
    (folder / file.name).hardlink_to(file)
    return folder / file.name


def _limits() -> str:
    limit = settings()
    return (
        f"<small>Up to {limit.max_upload_mb:,g} MB, {limit.max_web_minutes:g} minutes and "
        f"{limit.max_megapixels:g} megapixels; text up to {limit.max_text_mb:g} MB and "
        f"{limit.max_lines:,} lines. Uploads and results are deleted after "
        f"{limit.keep_minutes:g} minutes.</small>"
    )


def _examples() -> str:
    links = "".join(
        f'<a href="{address(tab="analyse", example=sketch.slug)}">'
        f'<img src="sample/{sketch.slug}.jpg" alt="">'
        f"<b>{escape(sketch.title)}</b><small>{escape(sketch.blurb)}</small></a>"
        for sketch in sample.sketches().values()
    )
    return f"""<h3>Or try an example <span class="tag">synthetic</span></h3>
<div class="examples">{links}</div>
<small>Drawn sketches with text-to-speech voices and synthesised laughter.</small>"""
