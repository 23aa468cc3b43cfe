"""Tom Lehrer's spoken introductions: real comedy with a real audience, in the public domain."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import av

from funny.core.errors import BadInput
from funny.core.records import Request
from funny.corpora.episodes import Episode
from funny.files.archives import members
from funny.library import analysed
from funny.library.analysed import Pause
from funny.library.sources import Download
from funny.library.writer import Entry
from funny.media import preview
from funny.media.decoded_files import PREVIEW
from funny.media.recording import make_preview, temporary_workspace
from funny.media.soundtrack import SoundTrack, faded

SPEAKER = "Tom Lehrer"
CREDIT = "Tom Lehrer, live. Public domain."
FOLDER = (
    "focustrate/tom-lehrer-songs-mirror/raw/c2d62c36d5fb25c11291c53d7deb300e75340a22"
    "/site/wp-content/uploads/2021/10"
)
FADE_SECONDS = 0.01, 0.4  # in and out


@dataclass(frozen=True)
class Track:
    slug: str
    title: str
    file: str
    talk_seconds: float  # until the song starts
    sha256: str

    @property
    def download(self) -> Download:
        return Download(f"{FOLDER}/{self.file}", self.sha256)


TRACKS = [
    Track(
        "wernher-von-braun",
        "Wernher von Braun",
        "13-Wernher-von-Braun.mp3",
        25.8,
        "57c746b9ba21ff115e03ef823ea4fc00aaf4ebaf2f573bddeed06aee2bdb0d07",
    ),
    Track(
        "the-hunting-song",
        "The Hunting Song",
        "8-The-Hunting-Song.mp3",
        38.9,
        "07e44fda3978ef35426a9fd554f2c9563c7a0b43ee09dc25989fc68585ddb34f",
    ),
    Track(
        "i-hold-your-hand-in-mine",
        "I Hold Your Hand in Mine",
        "12-I-Hold-Your-Hand-in-Mine.mp3",
        30.0,
        "36e9160202c34ef6129c7f18db593a60e42de92147b3d7352d49214e6caebcee",
    ),
    Track(
        "send-the-marines",
        "Send the Marines",
        "6-Send-the-Marines-1.mp3",
        33.2,
        "359321febbce3293a4120a3afb56acf926c34035b4f3d44b87c7e2480d279f09",
    ),
]


def download() -> list[Path]:
    return [track.download.fetch() for track in TRACKS]


def entries(paths: Sequence[Path], pause: Pause) -> list[Entry]:
    """The files are known by their content, since the dataset is shown in public."""
    found = {
        hashlib.sha256(content).hexdigest(): content
        for path in paths
        for _, content in members(path, lambda file: file.suffix.lower() == ".mp3")
    }
    if missing := [track.file for track in TRACKS if track.sha256 not in found]:
        raise BadInput(f"{paths[0]} has no unchanged copy of {', '.join(missing)}.")
    return [_entry(track, found[track.sha256], pause) for track in TRACKS]


def _entry(track: Track, content: bytes, pause: Pause) -> Entry:
    with TemporaryDirectory(prefix="funny-") as scratch:
        whole, talk = Path(scratch, track.file), Path(scratch, "talk.m4a")
        whole.write_bytes(content)
        pause()
        _cut(whole, talk, track.talk_seconds)
        episode = Episode(SPEAKER, track.slug, "test", (), title=track.title)
        result = analysed.analyse(Request(talk, language="en"), episode, track.title, pause)
    entry = analysed.entry(episode, result)
    cues = tuple(replace(cue, speaker=SPEAKER) for cue in entry.episode.cues)
    return replace(entry, episode=replace(episode, cues=cues))


def _cut(recording: Path, target: Path, seconds: float) -> None:
    with temporary_workspace() as workspace, av.open(target, "w", "mp4") as file:
        make_preview(recording, workspace)
        track = SoundTrack(file)
        track.add(faded(preview.sound(workspace.folder / PREVIEW, 0, seconds), *FADE_SECONDS))
        track.close()
