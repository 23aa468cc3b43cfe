"""The recordings in a user's folder, and the text files that belong to them."""

from collections.abc import Collection, Sequence
from pathlib import Path

_VIDEO = ".mp4 .m4v .mov .mkv .webm .avi .ts .m2ts .mts .mpg .mpeg .wmv .flv .3gp .ogv"
_AUDIO = ".mp3 .m4a .aac .wav .flac .ogg .opus .mka .aiff .wma .ac3"
ENDINGS = frozenset(_VIDEO.split() + _AUDIO.split())
ENGLISH_TAGS = ("", ".en", ".eng", ".english", ".en-us", ".en-gb", ".en.sdh", ".eng.sdh")


def recordings_in(folder: Path) -> list[Path]:
    return _files_in(folder, ENDINGS)


def expand(names: Sequence[str], text_endings: Collection[str] = ()) -> list[str]:
    """Each folder replaced by the recordings in it. One without any stays, to be refused.

    Files with one of `text_endings` count too, unless they are named after a recording.
    """
    expanded = []
    for name in names:
        files = _inputs_in(Path(name), text_endings) if Path(name).is_dir() else []
        expanded += list(map(str, files)) or [name]
    return expanded


def _inputs_in(folder: Path, text_endings: Collection[str]) -> list[Path]:
    recordings = recordings_in(folder)
    taken = {
        (file.parent, f"{file.stem}{tag}".casefold()) for file in recordings for tag in ENGLISH_TAGS
    }
    texts = _files_in(folder, text_endings)
    return sorted(recordings + [f for f in texts if (f.parent, f.stem.casefold()) not in taken])


def _files_in(folder: Path, endings: Collection[str]) -> list[Path]:
    files = (file for file in folder.rglob("*") if file.suffix.lower() in endings)
    return sorted(file for file in files if file.is_file() and not file.name.startswith("."))


def beside(recording: Path, endings: Sequence[str]) -> Path | None:
    """The file with the recording's name and one of these endings, in any letter case."""
    names = {file.name.casefold(): file for file in recording.parent.iterdir()}
    wanted = (f"{recording.stem}{tag}{end}".casefold() for end in endings for tag in ENGLISH_TAGS)
    return next((names[name] for name in wanted if name in names), None)
