"""Give the library's lines the scores of the checkpoint in use.

The model reads a script in order, so neighbouring lines cost far less than scattered ones.
"""

import logging
import threading
import time
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from funny.core.errors import BadInput
from funny.core.records import Line, Moment, Request
from funny.core.settings import settings
from funny.library import clips, held_out, snapshots, writer
from funny.library.catalogue import not_installed
from funny.library.reader import Library, Row
from funny.library.unsaved_scores import unsaved_scores
from funny.library.writer import LINES_PER_EPISODE, Score
from funny.media.recording import Recording, temporary_workspace
from funny.runtime.downloads import checkpoint_key
from funny.runtime.model_thread import import_in_turn, in_turn
from funny.scoring import load_scorer

if TYPE_CHECKING:
    from funny.scoring.feature_cache import FeatureCache

LINES_PER_TURN = 16
SAVE_EVERY_SECONDS = 60

log = logging.getLogger(__name__)


def unscored(library: Library, dataset: str | None = None) -> list[Row]:
    """Episodes, with `n` for their lines without a score. The most useful come first."""
    if dataset and not library.rows("FROM datasets WHERE name = ?", [dataset]):
        raise not_installed(dataset)
    episodes = library.rows(
        """SELECT episodes.*, n FROM episodes JOIN (
            SELECT episode_id, count(*) AS n FROM lines WHERE score IS NULL AND shown GROUP BY ALL
        ) USING (episode_id) WHERE dataset = coalesce(?, dataset) ORDER BY dataset, name""",
        [dataset],
    )
    return by_use(library, episodes)


def by_use(library: Library, episodes: Sequence[Row]) -> list[Row]:
    """The public clips, then the episodes that can judge the model, and repeats last."""
    tuning = {row["episode_id"] for row in library.rows("FROM validation_episodes")}

    def order(episode: Row) -> tuple[bool, ...]:
        is_seen = episode["episode_id"] in tuning or _was_trained_on(episode)
        return episode["dataset"] not in ("sample", "lehrer"), episode["repeated"], is_seen

    return sorted(episodes, key=order)


def score_episodes(
    library: Library, episodes: Sequence[Row], cancel: threading.Event
) -> Generator[int]:
    """Yields each number of lines done. What is finished is saved also when it is interrupted."""
    snapshots.check_writable()
    unsaved, due = unsaved_scores(), time.monotonic() + SAVE_EVERY_SECONDS
    try:
        for episode in episodes:
            rows = lines_of(library, episode["episode_id"])
            places = {place for place, row in enumerate(rows) if row["score"] is None}
            for scores in scores_of(episode, rows, places, cancel):
                unsaved.add(scores)
                yield len(scores)
                if time.monotonic() > due or unsaved.is_filling_up:
                    unsaved.save()
                    due = time.monotonic() + SAVE_EVERY_SECONDS
    finally:
        unsaved.save()


def score_shown(
    library: Library, line_ids: Collection[int], cancel: threading.Event
) -> Iterator[None]:
    """Score those of the lines that need it, in steps. The library's files stay as they are."""
    for episode_id, ids in groupby(sorted(line_ids), lambda line_id: line_id // LINES_PER_EPISODE):
        wanted, rows = set(ids), lines_of(library, episode_id)
        waiting = {place for place, row in enumerate(rows) if row["score"] is None}
        if not (places := {place for place in waiting if rows[place]["line_id"] in wanted}):
            continue
        (episode,) = library.rows("FROM episodes WHERE episode_id = ?", [episode_id])
        # Hearing a recording is most of the work, so all of its lines are scored at once.
        files = {_recording(episode, rows, place) for place in places} - {None}
        places |= {place for place in waiting if _recording(episode, rows, place) in files}
        for scores in scores_of(episode, rows, places, cancel):
            unsaved_scores().add(scores)
            yield


def lines_of(library: Library, episode_id: int) -> list[Row]:
    """None of them, if they may not be shown."""
    return library.rows("FROM lines WHERE episode_id = ? AND shown ORDER BY line_id", [episode_id])


def scores_of(
    episode: Row,
    rows: Sequence[Row],
    places: Collection[int],
    cancel: threading.Event,
    features: FeatureCache | None = None,
) -> Iterator[list[Score]]:
    """For the lines at these places, a few at a time; while a recording is heard, none."""
    import_in_turn("funny.pipeline.analysing")
    in_turn(load_scorer, cancel)
    key = checkpoint_key(settings().checkpoint)
    trained_on = _was_trained_on(episode, [row["text"] for row in rows])
    for file, group in groupby(sorted(places), partial(_recording, episode, rows)):
        for moments in _moments(file, rows, list(group), cancel, features):
            yield [
                writer.score_row(key, rows[place]["line_id"], moment, trained_on)
                for place, moment in moments
            ]


def _was_trained_on(episode: Row, texts: Sequence[str] = ()) -> bool:
    place = episode["series"], episode["season"], episode["episode"]
    return held_out.was_trained_on(episode["name"], place, texts)


def _recording(episode: Row, rows: Sequence[Row], place: int) -> Path | None:
    return clips.media_file(episode, place) if rows[place]["has_media"] else None


def _moments(
    file: Path | None,
    rows: Sequence[Row],
    places: Sequence[int],
    cancel: threading.Event,
    features: FeatureCache | None,
) -> Iterator[list[tuple[int, Moment]]]:
    """From the recording itself, never from tokens that another checkpoint may have stored."""
    from funny.pipeline.listener import Listener
    from funny.scoring.feature_cache import FeatureCache
    from funny.scoring.windows import Window, window_for

    scorer, listener = in_turn(load_scorer, cancel), None
    with ExitStack() as stack:
        if file:
            workspace = replace(stack.enter_context(temporary_workspace()), cancel=cancel)
            try:
                recording = stack.enter_context(Recording(Request(file), workspace))
                listener = Listener(Request(file), recording)
                yield from ([] for _ in listener.hear())
            except BadInput as error:
                log.warning("%s is scored from its words alone. %s", file, error)
        whole = listener.recording.duration if listener else 0
        lines = [
            Line(r["start_seconds"] or 0, r["end_seconds"] or whole, r["text"], r["speaker"])
            for r in rows
        ]
        for turn in _turns(places):
            batch, earlier = lines[turn[0] : turn[-1] + 1], lines[: turn[0]]
            windows = [
                window_for(line, listener.recording, listener.heard)
                if listener
                else Window(line.end)
                for line in batch
            ]
            work = partial(scorer.score, batch, windows, earlier, features or FeatureCache())
            moments = [moment for moment, _ in in_turn(work, cancel)]
            yield list(zip(turn, moments, strict=True))


def _turns(places: Sequence[int]) -> list[list[int]]:
    """Runs of consecutive places, none longer than a turn on the models."""
    turns: list[list[int]] = []
    for place in places:
        if turns and turns[-1][-1] == place - 1 and len(turns[-1]) < LINES_PER_TURN:
            turns[-1].append(place)
        else:
            turns.append([place])
    return turns
