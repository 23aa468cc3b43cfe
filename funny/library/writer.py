"""Every change to a snapshot that is being written."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from typing import Any

import pyarrow as pa

from funny.core.records import Moment
from funny.corpora.episodes import Episode
from funny.files.atomic import whole_file
from funny.library.catalogue import Card
from funny.library.snapshots import Connection, media_folder
from funny.text.names import canonical_names

LINES_PER_EPISODE = 2**16
ID_BYTES = 5  # With the line's place, an id still fits in 63 bits.

Score = tuple[str, int, float, float, float, float, float, bool]  # a row of `scores`


@dataclass(frozen=True)
class Entry:
    """An episode on its way into the library."""

    episode: Episode
    origin: str = "dataset"  # of its labels, or "detected"
    context: int = 0  # cues at its start that have neither a label nor media
    labelled: bool = True
    laughs: Sequence[tuple[float, float, int | None]] = ()  # start, end, the cue's place
    files: Mapping[str, bytes] = field(default_factory=dict)  # the first is its media
    fingerprint: str | None = None


def folded(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())


def put_card(connection: Connection, card: Card) -> None:
    connection.execute("DELETE FROM datasets WHERE name = ?", [card.name])
    connection.execute("INSERT INTO datasets VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(card))


def put_episodes(connection: Connection, card: Card, entries: Iterable[Entry]) -> list[int]:
    """Their ids. An episode that comes again unchanged keeps its id, and so its scores."""
    episodes, kept = [], []
    for entry in entries:
        e = entry.episode
        content = hashlib.sha256(repr((card.name, e.name, entry.fingerprint)).encode())
        content.update("\n".join(cue.text for cue in e.cues).encode())
        for data in entry.files.values():
            content.update(data)
        number = int.from_bytes(content.digest()[:ID_BYTES])
        _write_files(number, entry.files)
        facts = (number, card.name, e.show, e.season, e.number)
        media = next(iter(entry.files), None)
        episodes.append((*facts, e.name, e.title, media, entry.fingerprint))
        kept.append((facts, replace(entry, files=dict.fromkeys(entry.files, b""))))
    delete_episodes(connection, card.name, [entry.episode.name for _, entry in kept])
    _insert(connection, "episodes", episodes)
    for show in dict.fromkeys(entry.episode.show for _, entry in kept):
        own = [(facts, entry) for facts, entry in kept if entry.episode.show == show]
        names = canonical_names(cue.speaker for _, entry in own for cue in entry.episode.cues)
        _insert(connection, "lines", [row for item in own for row in _lines(card, *item, names)])
    laughs = [
        (number, start, end, None if place is None else number * LINES_PER_EPISODE + place)
        for (number, *_), entry in kept
        for start, end, place in entry.laughs
    ]
    _insert(connection, "laughs", laughs)
    return [facts[0] for facts, _ in kept]


def delete_episodes(connection: Connection, dataset: str, names: Sequence[str] | None) -> None:
    """With `names` None, all of the dataset's. Their scores stay until `delete_stray_scores`."""
    chosen = "dataset = $1 AND ($2::VARCHAR[] IS NULL OR name IN (SELECT unnest($2::VARCHAR[])))"
    for table in ("lines", "laughs", "episodes"):
        connection.execute(
            f"DELETE FROM {table} WHERE episode_id IN "
            f"(SELECT episode_id FROM episodes WHERE {chosen})",
            [dataset, names],
        )


def delete_stray_scores(connection: Connection) -> None:
    connection.execute("DELETE FROM scores WHERE line_id NOT IN (SELECT line_id FROM lines)")


def score_row(checkpoint: str, line_id: int, moment: Moment, trained_on: bool) -> Score:
    shares = moment.shares.audio, moment.shares.vision, moment.shares.text
    return checkpoint, line_id, moment.score, moment.expected_laugh_seconds, *shares, trained_on


def put_scores(connection: Connection, scores: Sequence[Score]) -> None:
    """Another writer may have scored the same lines, or removed them, in the meantime."""
    _insert(
        connection,
        "scores",
        scores,
        "WHERE c1 IN (SELECT line_id FROM lines) "
        "AND NOT EXISTS (FROM scores WHERE checkpoint = c0 AND line_id = c1)",
    )


def _lines(
    card: Card, facts: tuple[Any, ...], entry: Entry, names: Mapping[str | None, str | None]
) -> Iterable[tuple[Any, ...]]:
    speaker = set_up_by = None
    for place, cue in enumerate(entry.episode.cues[:LINES_PER_EPISODE]):
        if names[cue.speaker] != speaker:
            speaker, set_up_by = names[cue.speaker], speaker
        inside = place >= entry.context
        label = cue.laughed if inside and entry.labelled else None
        yield (
            facts[0] * LINES_PER_EPISODE + place,
            *facts,
            *(cue.start, cue.end, speaker, set_up_by, cue.text, folded(cue.text)),
            *((label, cue.laugh_seconds, None) if card.label == "laugh" else (None, None, label)),
            None if label is None else entry.origin,
            inside and bool(entry.files),
        )


def _insert(connection: Connection, table: str, rows: Sequence[Any], where: str = "") -> None:
    if rows:
        columns = {f"c{n}": column for n, column in enumerate(zip(*rows, strict=True))}
        connection.register("incoming", pa.table(columns))
        connection.execute(f"INSERT INTO {table} SELECT * FROM incoming {where}")
        connection.unregister("incoming")


def _write_files(episode_id: int, files: Mapping[str, bytes]) -> None:
    """A served snapshot may use these very files, so each is replaced in one step."""
    for name, data in files.items():
        with whole_file(media_folder(episode_id) / name) as draft:
            draft.write_bytes(data)
