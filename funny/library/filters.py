"""A view of the library. Each filter gives both its SQL and its words."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, model_validator

from funny.library.writer import folded

Percent = Annotated[float, Field(ge=0, le=100)]
Whole = Annotated[int, Field(ge=0, lt=2**63)]

LABELS = {
    "laugh": ("laughed", "that got a laugh"),
    "no-laugh": ("NOT laughed", "that got no laugh"),
    "sarcastic": ("sarcastic", "that are sarcastic"),
    "not-sarcastic": ("NOT sarcastic", "that are not sarcastic"),
}
ORDERS = {
    "episode": ("dataset", "series", "season", "episode", "line_id"),
    "speaker": ("speaker",),
    "text": ("folded",),
    "label": ("coalesce(laughed, sarcastic)", "laugh_seconds"),
    "score": ("score",),
}


class Filter(BaseModel, frozen=True):
    """Its fields are the parameters of the page's address."""

    dataset: str | None = None
    series: str | None = None
    season: Whole | None = None
    episode: Whole | None = None
    speaker: str | None = None
    label: Literal["laugh", "no-laugh", "sarcastic", "not-sarcastic"] | None = None
    min_score: Percent | None = None
    max_score: Percent | None = None
    media: bool = False
    wrong: bool = False
    search: Annotated[str, Field(max_length=200)] | None = None
    sort: Literal["episode", "speaker", "text", "label", "score"] = "episode"
    descending: bool = False
    page: Annotated[int, Field(ge=1, le=10**9)] = 1
    row: Whole | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if value != ""}

    def where(self, threshold: float) -> tuple[str, list[Any]]:
        parts = list(self._parts(threshold))
        values = [value for _, value, _ in parts if value is not None]
        return " AND ".join(sql for sql, _, _ in parts) or "true", values

    @property
    def words(self) -> str:
        return " ".join(words for *_, words in self._parts(0))

    @property
    def order(self) -> str:
        direction = "DESC" if self.descending else "ASC"
        return ", ".join(f"{c} {direction} NULLS LAST" for c in (*ORDERS[self.sort], "line_id"))

    def _parts(self, threshold: float) -> Iterator[tuple[str, Any, str]]:
        for column, words in (
            ("speaker", "by {}"),
            ("series", "of {}"),
            ("season", "in season {}"),
            ("episode", "in episode {}"),
            ("dataset", "from {}"),
        ):
            if (value := getattr(self, column)) is not None:
                yield f"{column} = ?", value, words.format(value)
        if self.label:
            yield LABELS[self.label][0], None, LABELS[self.label][1]
        if self.min_score is not None:
            yield "score >= ?", self.min_score / 100, f"scored {self.min_score:g}% or more"
        if self.max_score is not None:
            yield "score <= ?", self.max_score / 100, f"scored {self.max_score:g}% or less"
        if self.media:
            yield "has_media", None, "with a clip"
        if self.wrong:
            yield "(score > ?) <> laughed", threshold, "that the model got wrong"
        if self.search:
            yield "contains(folded, ?)", folded(self.search), f"containing “{self.search}”"
