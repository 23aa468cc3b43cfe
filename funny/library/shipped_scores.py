"""`funny datasets ship-scores`: work out the scores of Seinfeld that come with the app.

The file has the columns of the table `scores`, so it holds ids and numbers but no dialogue.
"""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import duckdb

from funny.core.errors import BadInput
from funny.core.settings import settings
from funny.files.atomic import whole_file
from funny.library import scoring, snapshots, writer
from funny.library.reader import Library, Row
from funny.library.snapshots import literal
from funny.library.writer import LINES_PER_EPISODE, Score
from funny.runtime.downloads import checkpoint_key

DATASET = "seinfeld"


def still_valid(library: Library, file: Path) -> list[Score]:
    """The file's scores that are of the checkpoint in use, and of lines that the library has."""
    if not file.exists():
        return []
    try:
        with library.cursor() as cursor:
            return cursor.execute(
                f"""FROM read_parquet({literal(str(file))}) WHERE checkpoint = ?
                AND line_id IN (SELECT line_id FROM lines WHERE dataset = ?)""",
                [checkpoint_key(settings().checkpoint), DATASET],
            ).fetchall()
    except duckdb.Error:
        raise BadInput(f"{file} is not a file of scores, so it was left alone.") from None


def missing(library: Library, file: Path) -> list[Row]:
    """The episodes that the file lacks, with the unseen ones first."""
    episodes = library.rows("FROM episodes WHERE dataset = ? ORDER BY name", [DATASET])
    if not episodes:
        raise BadInput(f"The library has no {DATASET}; `funny datasets add {DATASET}` adds it.")
    done = {line_id // LINES_PER_EPISODE for _, line_id, *_ in still_valid(library, file)}
    return scoring.by_use(library, [e for e in episodes if e["episode_id"] not in done])


def extend(library: Library, file: Path, episodes: Sequence[Row]) -> Iterator[None]:
    """One step for each episode. The file is whole after every one, so a run may be stopped."""
    from funny.scoring.feature_cache import FeatureCache

    scores, features = still_valid(library, file), FeatureCache(settings().cache_dir / "features")
    for episode in episodes:
        rows = scoring.lines_of(library, episode["episode_id"])
        turns = scoring.scores_of(episode, rows, range(len(rows)), threading.Event(), features)
        scores += [score for turn in turns for score in turn]
        _write(scores, file)
        yield


def _write(scores: Sequence[Score], file: Path) -> None:
    with duckdb.connect(config=snapshots.OFFLINE) as connection, whole_file(file) as draft:
        connection.execute(snapshots.SCHEMA.read_text(encoding="utf-8"))
        writer.run_with_rows(connection, "INSERT INTO scores FROM incoming", scores)
        connection.execute(
            f"COPY (FROM scores ORDER BY line_id) TO {literal(str(draft))} "
            "(FORMAT parquet, COMPRESSION zstd)"
        )
