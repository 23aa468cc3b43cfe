"""Each published dataset, read from its own layout into episodes of the library."""

import importlib.metadata
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from funny.core import sample
from funny.core.credit import credited_seconds, owners
from funny.core.errors import BadInput
from funny.core.records import Laugh
from funny.corpora import meld, mustard
from funny.corpora.episodes import Cue, Episode, split_of
from funny.corpora.sitcoms import read_sitcoms
from funny.corpora.speeches import read_white_house
from funny.files.archives import members
from funny.library import snapshots, sources
from funny.library.writer import CLIP_PER_LINE, Entry, clip_name
from funny.text.captions import spoken_text
from funny.text.subtitles import read_subtitles

SOURCE = "source.mp4"  # an episode's media, as the dataset has it
MUSTARD_SHOWS = {"BBT": "The Big Bang Theory", "GOLDENGIRLS": "The Golden Girls"}

log = logging.getLogger(__name__)


def _sample(_: Sequence[Path]) -> Iterator[Entry]:
    for number, sketch in enumerate(sample.sketches().values(), 1):
        lines = read_subtitles(sketch.request.subtitles or Path())
        spans = [(line.start, line.end) for line in lines]
        laughs = [Laugh(start, end, 1) for start, end in sketch.laughs]
        cues = tuple(
            Cue(line.text, seconds > 0, seconds, line.speaker, line.start, line.end)
            for line, seconds in zip(lines, credited_seconds(spans, laughs), strict=True)
        )
        yield Entry(
            Episode("Sketches", sketch.slug, "test", cues, 1, number, sketch.title),
            laughs=[
                (x.start, x.end, n) for x, n in zip(laughs, owners(spans, laughs), strict=True)
            ],
            media=SOURCE,
            files={SOURCE: sketch.request.file.read_bytes()},
        )


def _seinfeld(paths: Sequence[Path]) -> Iterable[Entry]:
    # Its data files alone are read; importing the package would run its code.
    package = importlib.metadata.distribution("seinfeld-laugh-corpus")
    bundled = Path(str(package.locate_file("seinfeld_laugh_corpus/the_corpus")))
    episodes = read_sitcoms(paths[0] if paths else bundled)
    return [Entry(episode) for episode in episodes if episode.show == "Seinfeld"]


def _mustard(paths: Sequence[Path]) -> Iterator[Entry]:
    def is_part(file: PurePosixPath) -> bool:
        is_clip = file.parent.name == "utterances_final" and file.suffix == ".mp4"
        return is_clip or file.name == mustard.LABELS

    with TemporaryDirectory(dir=snapshots.folder() / "draft") as scratch:
        clips = Path(scratch, "utterances_final")
        clips.mkdir()
        for path in paths:
            for file, content in members(path, is_part):
                Path(clips if file.suffix == ".mp4" else scratch, file.name).write_bytes(content)
        has_labels = Path(scratch, mustard.LABELS).exists()
        utterances = mustard.read_mustard(Path(scratch)) if has_labels else []
        _say_if_clips_lack("MUStARD", [u.file for u in utterances])
        for u in utterances:
            cues = [Cue(spoken_text(text), False, speaker=who) for who, text in u.context]
            cues = [cue for cue in cues if cue.text]
            cues.append(Cue(spoken_text(u.text) or u.text, u.sarcastic, speaker=u.speaker))
            show = MUSTARD_SHOWS.get(u.show, u.show.title())
            yield Entry(
                Episode(show, u.episode_name, "train", tuple(cues)),
                unlabelled=range(len(cues) - 1),
                without_media=range(len(cues) - 1),
                media=SOURCE if u.file else None,
                files={SOURCE: u.file.read_bytes()} if u.file else {},
            )


def _meld(paths: Sequence[Path]) -> Iterator[Entry]:
    """A dialogue is an episode, so that each line has those before it and its own clip."""
    if not paths or not paths[0].is_dir():
        raise BadInput("MELD needs --from with its unpacked folder; see datasets/meld.md.")
    meld.read_utterances(folder := paths[0])  # A wrong folder is refused before any download.
    try:
        corpus = meld.corpus_near(folder)
    except BadInput:
        (corpus,) = sources.download("sitcom-corpus")
    placed = sorted(meld.with_places(folder, read_sitcoms(corpus)), key=lambda p: p[0].dialogue)
    _say_if_clips_lack("MELD", [u.file for u, _ in placed])
    for dialogue, group in groupby(placed, lambda pair: pair[0].dialogue):
        turns = list(group)
        labels = [place and place.episode.cues[place.cues[-1]].laughed for _, place in turns]
        cues = tuple(
            Cue(spoken_text(u.text) or u.text, bool(laughed), speaker=u.speaker)
            for (u, _), laughed in zip(turns, labels, strict=True)
        )
        files = {clip_name(n): u.file.read_bytes() for n, (u, _) in enumerate(turns) if u.file}
        season, number = turns[0][0].season, turns[0][0].number
        split = split_of(meld.SHOW, season, number)
        yield Entry(
            Episode(meld.SHOW, f"MELD {dialogue}", split, cues, season, number),
            unlabelled={n for n, label in enumerate(labels) if label is None},
            without_media={n for n in range(len(cues)) if clip_name(n) not in files},
            media=CLIP_PER_LINE if files else None,
            files=files,
        )


def _say_if_clips_lack(title: str, files: Sequence[Path | None]) -> None:
    if missing := files.count(None):
        log.warning(
            "%s of %s's %s clips were not found, so those lines have words but nothing to play.",
            *(f"{missing:,}", title, f"{len(files):,}"),
        )


READERS: dict[str, Callable[[Sequence[Path]], Iterable[Entry]]] = {
    "sample": _sample,
    "seinfeld": _seinfeld,
    "sitcom-corpus": lambda paths: map(Entry, read_sitcoms(paths[0])),
    "white-house": lambda paths: map(Entry, read_white_house(paths[0])),
    "mustard": _mustard,
    "meld": _meld,
}
