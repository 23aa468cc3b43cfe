"""The recordings in a user's folder, and the text files that belong to them."""

from collections.abc import Sequence
from pathlib import Path

_VIDEO = ".mp4 .m4v .mov .mkv .webm .avi .ts .m2ts .mts .mpg .mpeg .wmv .flv .3gp .ogv"
_AUDIO = ".mp3 .m4a .aac .wav .flac .ogg .opus .mka .aiff .wma .ac3"
ENDINGS = frozenset(_VIDEO.split() + _AUDIO.split())
ENGLISH_TAGS = ("", ".en", ".eng", ".english", ".en-us", ".en-gb", ".en.sdh", ".eng.sdh")


def recordings_in(folder: Path) -> list[Path]:
    files = (file for file in folder.rglob("*") if file.suffix.lower() in ENDINGS)
    return sorted(file for file in files if file.is_file() and not file.name.startswith("."))


def expand(names: Sequence[str]) -> list[str]:
    """Each folder replaced by the recordings in it. One without any stays, to be refused."""
    found = ((name, recordings_in(Path(name)) if Path(name).is_dir() else []) for name in names)
    return [file for name, files in found for file in (list(map(str, files)) or [name])]


def beside(recording: Path, endings: Sequence[str]) -> Path | None:
    """The file with the recording's name and one of these endings, in any letter case."""
    names = {file.name.casefold(): file for file in recording.parent.iterdir()}
    wanted = (f"{recording.stem}{tag}{end}".casefold() for end in endings for tag in ENGLISH_TAGS)
    return next((names[name] for name in wanted if name in names), None)
