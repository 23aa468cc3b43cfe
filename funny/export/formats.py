"""Every export by name, for the page and the command line."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from funny.core.errors import BadInput
from funny.core.records import Analysis, Clip
from funny.export import spreadsheet, subtitles
from funny.pipeline import saved


@dataclass(frozen=True)
class Format:
    label: str
    ending: str
    needs_recording: bool = False


FORMATS = {
    "json": Format("JSON", ".json"),
    "csv": Format("CSV", ".csv"),
    "srt": Format("SRT subtitles", ".srt"),
    "vtt": Format("VTT subtitles", ".vtt"),
    "audacity": Format("Audacity labels", ".txt"),
    "report": Format("HTML report", ".html"),
    "reel": Format("Highlight reel", ".mp4", needs_recording=True),
    "laugh-track": Format("With a laugh track", ".mp4", needs_recording=True),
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


def write(name: str, clip: Clip, target: Path, laughter: Path | None = None) -> None:
    """`laughter` is a recording of a laugh, for the laugh track."""
    from funny.export import laugh_track, reel, report

    if not FORMATS[name].needs_recording:
        text = report.to_html(clip) if name == "report" else _TEXTS[name](clip.analysis)
        target.write_text(text, encoding="utf-8", errors="replace", newline="")
    elif not clip.preview:
        raise BadInput("That needs the recording, and this analysis has none.")
    elif name == "reel":
        reel.write(clip.analysis, clip.preview, target)
    else:
        laugh_track.write(clip.analysis, clip.preview, target, laughter)
