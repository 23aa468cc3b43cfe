"""Give the library's lines the scores of the checkpoint in use."""

import logging
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from funny.core.errors import BadInput
from funny.core.records import Line, Moment, Request
from funny.core.settings import settings
from funny.library import snapshots, writer
from funny.library.reader import Library, Row
from funny.library.writer import Score
from funny.media.recording import Recording, temporary_workspace
from funny.runtime.downloads import checkpoint_key
from funny.runtime.model_thread import import_in_turn, in_turn
from funny.scoring import load_scorer

if TYPE_CHECKING:
    from funny.scoring.trained_on import TrainedOn

LINES_PER_TURN = 16
FIRST_SAVE_SECONDS = 5
SAVE_EVERY_SECONDS = 60

log = logging.getLogger(__name__)


def unscored(library: Library, dataset: str | None = None) -> list[Row]:
    """Episodes with a count of their lines: the sample, then those that can judge the model."""
    if dataset and not library.rows("FROM datasets WHERE name = ?", [dataset]):
        raise BadInput(f"The library has no dataset {dataset}; `funny datasets list` names them.")
    episodes = library.rows(
        """SELECT episodes.*, n FROM episodes JOIN (
            SELECT episode_id, count(*) AS n FROM lines GROUP BY ALL HAVING count(score) = 0
        ) USING (episode_id) WHERE dataset = coalesce(?, dataset) ORDER BY dataset, name""",
        [dataset],
    )
    seen = in_turn(load_scorer).seen if episodes else None
    return sorted(
        episodes, key=lambda e: (e["dataset"] != "sample", seen and seen.has_name(e["name"]))
    )


def score_episodes(
    library: Library, episodes: Sequence[Row], cancel: threading.Event
) -> Generator[int, None, None]:
    """Yields each number of lines done. What is finished is saved also when it is interrupted."""
    waiting: list[Score] = []
    due, key = time.monotonic() + FIRST_SAVE_SECONDS, checkpoint_key(settings().checkpoint)
    try:
        for episode in episodes:
            lines = library.rows(
                "FROM lines WHERE episode_id = ? ORDER BY line_id", [episode["episode_id"]]
            )
            moments: list[Moment] = []
            for batch in _moments(episode, lines, cancel):
                moments += batch
                yield len(batch)
            seen = in_turn(load_scorer).seen
            trained = was_trained_on(seen, episode["name"], [line["text"] for line in lines])
            waiting += [
                writer.score_row(key, line["line_id"], moment, trained)
                for line, moment in zip(lines, moments, strict=True)
            ]
            if time.monotonic() > due:
                _save(waiting)
                due = time.monotonic() + SAVE_EVERY_SECONDS
    finally:
        _save(waiting)


def score_line(episode: Row, lines: Sequence[Row], place: int) -> tuple[Moment, bool]:
    """For a line that is opened early: its score from the words, and whether it was trained on."""

    def score() -> tuple[Moment, bool]:
        from funny.scoring.feature_cache import FeatureCache
        from funny.scoring.windows import Window

        scorer, texts = load_scorer(), [row["text"] for row in lines]
        *earlier, line = (Line(0, 0, row["text"], row["speaker"]) for row in lines[: place + 1])
        scored = scorer.score([line], [Window(0)], earlier, FeatureCache())
        return scored[0][0], was_trained_on(scorer.seen, episode["name"], texts)

    return in_turn(score)


def was_trained_on(seen: "TrainedOn", name: str, texts: Sequence[str]) -> bool:
    return seen.has_name(name) or seen.has_words(texts)


def _moments(episode: Row, rows: Sequence[Row], cancel: threading.Event) -> Iterator[list[Moment]]:
    import_in_turn("funny.pipeline.analysing")
    from funny.pipeline.listener import Listener
    from funny.scoring.feature_cache import FeatureCache
    from funny.scoring.windows import Window, window_for

    scorer = in_turn(load_scorer, cancel)
    with ExitStack() as stack:
        listener, features = None, FeatureCache()
        if episode["media"]:
            workspace = stack.enter_context(temporary_workspace())
            request = Request(snapshots.media_folder(episode["episode_id"]) / episode["media"])
            try:
                listener = Listener(request, stack.enter_context(Recording(request, workspace)))
                features = FeatureCache(workspace.features)
                yield from ([] for _ in listener.hear())
            except BadInput as error:
                log.warning("%s is scored from its words alone. %s", episode["name"], error)
        whole = listener.recording.duration if listener else 0
        lines = [
            Line(r["start_seconds"] or 0, r["end_seconds"] or whole, r["text"], r["speaker"])
            for r in rows
        ]
        for first in range(0, len(rows), LINES_PER_TURN):
            batch = lines[first : first + LINES_PER_TURN]
            windows = [
                window_for(line, listener.recording, listener.heard)
                if listener and row["has_media"]
                else Window(line.end)
                for line, row in zip(batch, rows[first:], strict=False)
            ]
            earlier = lines[:first]
            scored = in_turn(partial(scorer.score, batch, windows, earlier, features), cancel)
            yield [moment for moment, _ in scored]


def _save(scores: list[Score]) -> None:
    if scores:
        with snapshots.writing() as connection:
            writer.put_scores(connection, scores)
        scores.clear()
