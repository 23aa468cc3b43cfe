"""`funny datasets add` and `remove`, and the library that the first start builds."""

import importlib.metadata
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from funny.core import sample
from funny.core.credit import credited_seconds, owners
from funny.core.errors import BadInput, FunnyError
from funny.core.records import Laugh
from funny.core.settings import settings
from funny.corpora import mustard
from funny.corpora.episodes import Cue, Episode
from funny.corpora.sitcoms import read_sitcoms
from funny.corpora.speeches import read_white_house
from funny.files.archives import members
from funny.library import snapshots, writer
from funny.library.catalogue import Card, catalogue
from funny.library.writer import Entry
from funny.runtime.downloads import fetch_file
from funny.text.captions import spoken_text
from funny.text.subtitles import read_subtitles

AT_FIRST_START = ("sample", "seinfeld")
ON_GITHUB = {
    "sitcom-corpus": "ranyadshalom/seinfeld_laugh_corpus"
    "/archive/b1e1a5208d2d3499144743028205336f8ca34552.tar.gz",
    "white-house": "computingForSocialScience/cfss-homework-jmausolf"
    "/archive/170d4a814b72928ac67802017387babfbb908e98.tar.gz",
    "mustard": "soujanyaporia/MUStARD/raw/b34b5134beeec42a36cdac79330637de9cc9894e"
    "/data/sarcasm_data.json",
}
HUB = "https://huggingface.co"
MUSTARD_CLIPS = (
    "datasets/MichiganNLP/MUStARD/resolve/c1f7c88cf6caa9beb67a5b8550436e20a911bace"
    "/mmsd_raw_data.zip"
)
# As the Hub states it. The downloads from GitHub are pinned by their commits alone, since
# GitHub does not promise that a commit's archive keeps its bytes.
SHA256 = {
    f"{HUB}/{MUSTARD_CLIPS}": "a2e68c48b7d13c66af98900dc5119b54b3b0bf962c228d99069cb0930c3880d5"
}
MUSTARD_SHOWS = {"BBT": "The Big Bang Theory", "GOLDENGIRLS": "The Golden Girls"}


def ensure() -> Path:
    """The current snapshot, which is built if there is none."""
    if not snapshots.current():
        if settings().read_only_library:
            raise FunnyError(f"There is no library in {snapshots.folder()}, and it is read-only.")
        with snapshots.writing() as connection:
            if not snapshots.current():  # Another process may have built it while we waited.
                for name in AT_FIRST_START:
                    _replace(connection, catalogue()[name], READERS[name](()))
    return snapshots.current() or ensure()


def add(name: str, local: Path | None = None) -> None:
    """Adding again replaces the dataset."""
    if not (card := catalogue().get(name.casefold())):
        raise BadInput(f"There is no dataset {name}; choose among {', '.join(catalogue())}.")
    if local and card.name == "sample":
        raise BadInput("The sample is bundled, so it takes no --from.")
    ensure()
    paths = [local] if local else _download(card.name)
    with snapshots.writing() as connection:
        if not _replace(connection, card, READERS[card.name](paths)):
            raise BadInput(f"{paths[0]} holds nothing of {card.name}; see datasets/{card.name}.md.")


def remove(name: str) -> None:
    ensure()
    with snapshots.writing() as connection:
        deleted = connection.execute("DELETE FROM datasets WHERE name = ?", [name.casefold()])
        if deleted.fetchall() == [(0,)]:
            raise BadInput(f"The library has no dataset {name}; `funny datasets list` names them.")
        writer.delete_episodes(connection, name.casefold(), None)
        writer.delete_stray_scores(connection)


def _replace(connection: snapshots.Connection, card: Card, entries: Iterable[Entry]) -> int:
    writer.delete_episodes(connection, card.name, None)
    writer.put_card(connection, card)
    count = len(writer.put_episodes(connection, card, entries))
    writer.delete_stray_scores(connection)
    return count


def _download(name: str) -> list[Path]:
    addresses = [f"{settings().github_url}/{ON_GITHUB[name]}"] if name in ON_GITHUB else []
    if name == "mustard":
        addresses.append(f"{os.getenv('HF_ENDPOINT', HUB)}/{MUSTARD_CLIPS}")
    return [
        fetch_file(address, address.rpartition("/")[2], SHA256.get(address))
        for address in addresses
    ]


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
            files={"source.mp4": sketch.request.file.read_bytes()},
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
        for u in mustard.read_mustard(Path(scratch)) if has_labels else ():
            cues = [Cue(spoken_text(text), False, speaker=who) for who, text in u.context]
            cues = [cue for cue in cues if cue.text]
            cues.append(Cue(spoken_text(u.text) or u.text, u.sarcastic, speaker=u.speaker))
            show = MUSTARD_SHOWS.get(u.show, u.show.title())
            yield Entry(
                Episode(show, u.episode_name, "train", tuple(cues)),
                context=len(cues) - 1,
                files={"source.mp4": u.file.read_bytes()} if u.file else {},
            )


READERS: dict[str, Callable[[Sequence[Path]], Iterable[Entry]]] = {
    "sample": _sample,
    "seinfeld": _seinfeld,
    "sitcom-corpus": lambda paths: map(Entry, read_sitcoms(paths[0])),
    "white-house": lambda paths: map(Entry, read_white_house(paths[0])),
    "mustard": _mustard,
}
