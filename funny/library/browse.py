"""The queries of the Explore tab."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from funny.core.errors import BadInput
from funny.files.formulas import FORMULA
from funny.library.filters import Filter
from funny.library.reader import Library, Row
from funny.library.snapshots import literal
from funny.library.views import ALL_AT_ONCE, WITHOUT_SCORES
from funny.library.writer import LINES_PER_EPISODE

PAGE = 25
GALLERY_PAGE = 12
BINS = 10
NEIGHBOURS = 4
MAX_CHOICES = 150
SCOPE = ("dataset", "series", "season", "episode")  # Each narrows the choices for the next.
# The sample is synthetic, so it never counts towards an accuracy.
JUDGED = "(NOT (trained_on OR validation) AND laughed IS NOT NULL AND dataset <> 'sample')"
EXPORTED = (
    "dataset, series, season, episode, start_seconds, end_seconds, speaker, text, laughed, "
    "laugh_seconds, sarcastic, label_origin, score, expected_seconds, audio_share, vision_share, "
    "text_share, trained_on, episode_id, line_id, episode_name, episode_title, validation"
)


@dataclass
class Counts:
    lines: int = 0
    shown: int = 0
    per_page: int = PAGE
    unsearched: int = 0  # lines that fit the other filters, but whose words are hidden
    by_label: Counter[bool | None] = field(default_factory=Counter)  # of laughter
    by_score: Counter[tuple[int, bool | None]] = field(default_factory=Counter)  # bin, label
    by_season: Counter[tuple[int, bool | None]] = field(default_factory=Counter)
    judged: Counter[tuple[bool, bool]] = field(default_factory=Counter)  # label, model is right

    @property
    def hidden(self) -> int:
        return self.lines - self.shown

    @property
    def pages(self) -> int:
        return math.ceil(self.shown / self.per_page)

    @property
    def scored(self) -> int:
        return self.by_score.total()

    @property
    def laugh_rate(self) -> float | None:
        labelled = self.by_label[True] + self.by_label[False]
        return self.by_label[True] / labelled if labelled else None

    @property
    def accuracy(self) -> float | None:
        right = self.judged[True, True] + self.judged[False, True]
        return right / self.judged.total() if self.judged.total() else None

    @property
    def laughs_found(self) -> int:
        return self.judged[True, True]

    @property
    def laughs_judged(self) -> int:
        return self.judged[True, True] + self.judged[True, False]


@dataclass(frozen=True)
class OpenedLine:
    """A line in its episode."""

    episode: Row
    lines: list[Row]
    laughs: list[Row]  # where their own times are known
    place: int  # in `lines`

    @property
    def line(self) -> Row:
        return self.lines[self.place]

    @property
    def text_before(self) -> str:
        return self.lines[self.place - 1]["text"] if self.place else ""

    def around(self, before: int = NEIGHBOURS, after: int = NEIGHBOURS) -> list[Row]:
        return self.lines[max(0, self.place - before) : self.place + after + 1]


def count(library: Library, chosen: Filter) -> Counts:
    where, values = chosen.where(library.threshold)
    counts = Counts(per_page=_per_page(chosen))
    if chosen.search and library.public:
        others, given = chosen.model_copy(update={"search": None}).where(library.threshold)
        query = f"SELECT count(*) AS n FROM {WITHOUT_SCORES} WHERE NOT shown AND {others}"
        counts.unsearched = library.rows(query, given)[0]["n"]
    for group in library.rows(
        f"""SELECT shown, laughed, season,
            CASE WHEN score >= 1 THEN {BINS - 1} ELSE floor(score * {BINS})::INT END AS bin,
            CASE WHEN {JUDGED} THEN (score > ?) = laughed END AS is_right, count(*) AS n
        FROM {ALL_AT_ONCE} WHERE {where} GROUP BY ALL""",
        [library.threshold, *values],
    ):
        n, label = group["n"], group["laughed"]
        counts.lines += n
        if group["shown"]:
            counts.shown += n
        counts.by_label[label] += n
        if group["bin"] is not None:
            counts.by_score[group["bin"], label] += n
        if group["season"] is not None:
            counts.by_season[group["season"], label] += n
        if group["is_right"] is not None:
            counts.judged[label, group["is_right"]] += n
    return counts


def page(library: Library, chosen: Filter) -> list[Row]:
    """The ids are sorted alone, which is several times as fast as sorting whole rows."""
    where, values = chosen.where(library.threshold)
    view = ALL_AT_ONCE if chosen.uses_scores else WITHOUT_SCORES
    ids = library.rows(
        f"SELECT line_id FROM {view} WHERE shown AND {where} ORDER BY {chosen.order} "
        f"LIMIT {_per_page(chosen)} OFFSET {(chosen.page - 1) * _per_page(chosen)}",
        values,
    )
    return lines_by_id(library, [row["line_id"] for row in ids])


def choices(library: Library, chosen: Filter) -> dict[str, list[Any]]:
    """What each drop-down offers, given those before it."""
    episodes = library.rows(f"SELECT DISTINCT {', '.join(SCOPE)} FROM episodes")
    found = {}
    for column in SCOPE:
        found[column] = sorted({row[column] for row in episodes} - {None})
        episodes = [row for row in episodes if getattr(chosen, column) in (None, row[column])]
    where, values = Filter(**{column: getattr(chosen, column) for column in SCOPE}).where(0)
    speakers = library.rows(
        f"SELECT speaker FROM {WITHOUT_SCORES} WHERE {where} AND speaker IS NOT NULL "
        f"GROUP BY ALL ORDER BY count(*) DESC, speaker LIMIT {MAX_CHOICES}",
        values,
    )
    return found | {"speaker": [row["speaker"] for row in speakers]}


def episode_of(library: Library, line_id: int) -> OpenedLine:
    number, place = divmod(line_id, LINES_PER_EPISODE)
    lines = library.rows("FROM lines WHERE episode_id = ? AND shown ORDER BY line_id", [number])
    if place >= len(lines):
        raise BadInput("That line is not in the library, or may not be shown here.")
    laughs = library.rows("FROM laughs WHERE episode_id = ? ORDER BY start_seconds", [number])
    (episode,) = library.rows(
        """SELECT episodes.*, datasets.title AS dataset_title, licence
        FROM episodes JOIN datasets ON dataset = datasets.name WHERE episode_id = ?""",
        [number],
    )
    return OpenedLine(episode, lines, laughs, place)


def quiz_line(library: Library, seed: int, played: Collection[int] = ()) -> int | None:
    """A line that is not among those `played`; as likely one with a laugh as one without.

    Real lines with a clip come first, then other real ones, and of each those that are unseen.
    """
    for kind in ("has_media AND dataset <> 'sample'", JUDGED, "dataset <> 'sample'", "true"):
        rows = library.rows(
            f"""SELECT line_id FROM lines
            WHERE {kind} AND shown AND laughed = ? AND line_id % {LINES_PER_EPISODE} > 0
                AND strlen(text) BETWEEN 25 AND 300 AND (has_media OR NOT repeated)
                AND line_id NOT IN (SELECT unnest(?::BIGINT[]))
            ORDER BY coalesce({JUDGED}, false) DESC, hash(line_id, ?) LIMIT 1""",
            [bool(seed % 2), list(played), seed],
        )
        if rows:
            return rows[0]["line_id"]
    return None


def export(library: Library, chosen: Filter, file: Path) -> None:
    """As Parquet, or as CSV in which no cell starts a formula; by the file's ending."""
    where, values = chosen.where(library.threshold)
    query = f"""SELECT {EXPORTED} FROM lines JOIN (
            SELECT episode_id, name AS episode_name, title AS episode_title FROM episodes
        ) USING (episode_id) WHERE shown AND {where} ORDER BY {chosen.order}"""
    if file.suffix == ".csv":
        safe = ", ".join(
            f"regexp_replace({column}, {literal(FORMULA)}, '''\\0') AS {column}"
            for column in ("dataset", "series", "speaker", "text", "episode_name", "episode_title")
        )
        query = f"SELECT * REPLACE ({safe}) FROM ({query})"
    library.rows(f"COPY ({query}) TO {literal(str(file))}", values)


def lines_by_id(library: Library, ids: Sequence[int]) -> list[Row]:
    """Those that may be shown, in this order, with their episodes' names and titles."""
    if not ids:
        return []
    # As a join, which unlike a plain list spares DuckDB reading every text, and on both sides.
    wanted = "line_id IN (SELECT unnest($1::BIGINT[]))"
    rows = library.rows(
        f"""SELECT lines.*, scores.* EXCLUDE (line_id), name, title, media
        FROM (FROM {WITHOUT_SCORES} WHERE shown AND {wanted}) AS lines
        LEFT JOIN (FROM current_scores WHERE {wanted}) AS scores USING (line_id)
        JOIN episodes USING (episode_id)""",
        [list(ids)],
    )
    return sorted(rows, key=lambda row: ids.index(row["line_id"]))


def _per_page(chosen: Filter) -> int:
    return GALLERY_PAGE if chosen.gallery else PAGE
