"""Every export by name, for the page and the command line."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from funny.core import unfinished
from funny.core.errors import BadInput
from funny.core.records import Analysis, Clip
from funny.export import clips, laugh_track, spreadsheet, subtitles
from funny.export.clips import ClipOptions
from funny.media import conversion
from funny.pipeline import saved


@dataclass(frozen=True)
class Format:
    label: str
    ending: str
    needs_recording: bool = False
    cuts: bool = False  # jokes out of the recording, and so takes `ClipOptions`
    shows_notes: bool = True  # and so can say that an analysis is unfinished


_CUT = {"needs_recording": True, "cuts": True, "shows_notes": False}
FORMATS = {
    "json": Format("JSON", ".json"),
    "csv": Format("CSV", ".csv"),
    "srt": Format("SRT subtitles", ".srt"),
    "vtt": Format("VTT subtitles", ".vtt"),
    "audacity": Format("Audacity labels", ".txt", shows_notes=False),
    "report": Format("HTML report", ".html"),
    "reel": Format("Highlight reel", ".mp4", **_CUT),
    "sound-reel": Format("Reel, sound alone", ".m4a", **_CUT),
    "clips": Format("Separate clips", ".zip", **_CUT),
    "sound-clips": Format("Separate clips, sound alone", ".zip", **_CUT),
    "laugh-track": Format("With a laugh track", ".mp4", needs_recording=True, shows_notes=False),
}
_TEXTS: dict[str, Callable[[Analysis], str]] = {
    "json": saved.to_json,
    "csv": spreadsheet.to_csv,
    "srt": subtitles.to_srt,
    "vtt": subtitles.to_vtt,
    "audacity": subtitles.to_audacity,
}


def format_for(target: Path) -> str:
    for name, form in FORMATS.items():
        if form.ending == target.suffix.lower():
            return name
    raise BadInput(f"{target.name} names no format; give --format, one of {', '.join(FORMATS)}.")


def write(
    name: str,
    clip: Clip,
    target: Path,
    laughter: Path | None = None,
    options: ClipOptions | None = None,
    *,
    stopped: str | None = None,
) -> None:
    """`laughter` is a recording of a laugh, for the laugh track.

    `stopped` says why the analysis did not finish, as `unfinished.CANCELLED` does. The export then
    says so, or is refused.
    """
    form, analysis = FORMATS[name], clip.analysis
    if stopped:
        analysis = unfinished.marked(analysis, stopped)
    if (note := unfinished.note_of(analysis)) and not form.shows_notes:
        raise BadInput(f"{note} This export could not say so; analyse the clip again to get it.")
    if name == "report":
        from funny.export import report  # Its charts are slow to import.

        _write_text(target, report.to_html(replace(clip, analysis=analysis)))
    elif not form.needs_recording:
        _write_text(target, _TEXTS[name](analysis))
    else:
        picture = not name.startswith("sound-")
        source = conversion.video(clip) if picture else clip.preview
        if not source:
            raise BadInput("That needs the recording, and this analysis has none.")
        if form.cuts:
            separate, options = form.ending == ".zip", options or ClipOptions()
            clips.write(analysis, source, target, options, separate=separate, picture=picture)
        else:
            laugh_track.write(analysis, source, target, laughter)


def _write_text(target: Path, text: str) -> None:
    target.write_text(text, encoding="utf-8", errors="replace", newline="")
