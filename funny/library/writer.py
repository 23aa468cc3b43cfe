"""Every change to a snapshot that is being written."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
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
CLIP_PER_LINE = "lines"  # as an episode's media: a folder, with a file for each line

Score = tuple[str, int, float, float, float, float, float, bool]  # a row of `scores`


@dataclass(frozen=True)
class Entry:
    """An episode on its way into the library."""

    episode: Episode
    origin: str = "dataset"  # of its labels, or "detected"
    unlabelled: Collection[int] = ()  # the places of cues whose label is not known
    without_media: Collection[int] = ()  # and of those that its media leaves out
    laughs: Sequence[tuple[float, float, int | None]] = ()  # start, end, the cue's place
    media: str | None = None  # one of its files, or CLIP_PER_LINE
    files: Mapping[str, bytes] = field(default_factory=dict)
    fingerprint: str | None = None
    scores: Sequence[Score] = ()  # with each cue's place for its id


def folded(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())


def clip_name(place: int) -> str:
    """In an episode whose media is CLIP_PER_LINE."""
    return f"{CLIP_PER_LINE}/{place}.mp4"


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
        episodes.append((*facts, e.name, e.title, entry.media, entry.fingerprint))
        kept.append((facts, replace(entry, files={})))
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
    scores = [
        (score[0], number * LINES_PER_EPISODE + score[1], *score[2:])
        for (number, *_), entry in kept
        for score in entry.scores
    ]
    put_scores(connection, scores)
    return [facts[0] for facts, _ in kept]


def move_episode(connection: Connection, episode_id: int, to: Episode) -> None:
    """Give it another name, title, season and number."""
    for table in ("episodes", "lines"):
        statement = f"UPDATE {table} SET season = ?, episode = ? WHERE episode_id = ?"
        connection.execute(statement, [to.season, to.number, episode_id])
    statement = "UPDATE episodes SET name = ?, title = ? WHERE episode_id = ?"
    connection.execute(statement, [to.name, to.title, episode_id])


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


def put_speakers(connection: Connection, episode_id: int, speakers: Sequence[str | None]) -> None:
    """One for each of the episode's lines."""
    rows = list(enumerate(_turns(speakers), episode_id * LINES_PER_EPISODE))
    run_with_rows(
        connection,
        "UPDATE lines SET speaker = c1, set_up_by = c2 FROM incoming WHERE line_id = c0",
        [(line_id, *turn) for line_id, turn in rows],
    )


def run_with_rows(connection: Connection, statement: str, rows: Sequence[Any]) -> None:
    """The statement finds the rows in the table `incoming`, with columns c0, c1 and so on."""
    if rows:
        columns = {f"c{n}": column for n, column in enumerate(zip(*rows, strict=True))}
        connection.register("incoming", pa.table(columns))
        connection.execute(statement)
        connection.unregister("incoming")


def _turns(speakers: Iterable[str | None]) -> Iterable[tuple[str | None, str | None]]:
    """Each line's speaker, with the speaker of the turn before."""
    speaker = set_up_by = None
    for name in speakers:
        if name != speaker:
            speaker, set_up_by = name, speaker
        yield speaker, set_up_by


def _lines(
    card: Card, facts: tuple[Any, ...], entry: Entry, names: Mapping[str | None, str | None]
) -> Iterable[tuple[Any, ...]]:
    cues = entry.episode.cues[:LINES_PER_EPISODE]
    turns = _turns(names[cue.speaker] for cue in cues)
    for place, (cue, (speaker, set_up_by)) in enumerate(zip(cues, turns, strict=True)):
        label = None if place in entry.unlabelled else cue.laughed
        yield (
            facts[0] * LINES_PER_EPISODE + place,
            *facts,
            *(cue.start, cue.end, speaker, set_up_by, cue.text, folded(cue.text)),
            *((label, cue.laugh_seconds, None) if card.label == "laugh" else (None, None, label)),
            None if label is None else entry.origin,
            bool(entry.media) and place not in entry.without_media,
        )


def _insert(connection: Connection, table: str, rows: Sequence[Any], where: str = "") -> None:
    run_with_rows(connection, f"INSERT INTO {table} SELECT * FROM incoming {where}", rows)


def _write_files(episode_id: int, files: Mapping[str, bytes]) -> None:
    """A served snapshot may use these very files, so each is replaced in one step."""
    for name, data in files.items():
        with whole_file(media_folder(episode_id) / name) as draft:
            draft.write_bytes(data)
