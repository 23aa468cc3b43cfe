"""A view of the library. Each filter gives both its SQL and its words."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from funny.library.search import condition

Percent = Annotated[float, Field(ge=0, le=100)]
Whole = Annotated[int, Field(ge=0, lt=2**63)]

LABELS = {
    "laugh": ("laughed", "that got a laugh"),
    "no-laugh": ("NOT laughed", "that got no laugh"),
    "sarcastic": ("sarcastic", "that are sarcastic"),
    "not-sarcastic": ("NOT sarcastic", "that are not sarcastic"),
}
TITLES = {
    "min_score": "the lowest score",
    "max_score": "the highest score",
    "min_lines": "the minimum of lines",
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
    within: Whole | None = None  # an episode's id
    speaker: str | None = None
    label: Literal["laugh", "no-laugh", "sarcastic", "not-sarcastic"] | None = None
    min_score: Percent | None = None
    max_score: Percent | None = None
    media: bool = False
    gallery: bool = False  # cards, and so only lines with a clip
    wrong: bool = False
    search: Annotated[str, Field(max_length=200)] | None = None
    partial: bool = False  # whether the search also finds parts of words
    sort: Literal["episode", "speaker", "text", "label", "score"] = "episode"
    descending: bool = False
    page: Annotated[int, Field(ge=1, le=10**9)] = 1
    row: Whole | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if str(value).strip()}

    @classmethod
    def forgiving(cls, fields: Mapping[str, Any]) -> tuple[Self, list[str]]:
        """Without the fields that are not valid, and a sentence about each of those."""
        try:
            return cls.model_validate(dict(fields)), []
        except ValidationError as error:
            wrong = {str(problem["loc"][0]): problem["msg"] for problem in error.errors()}
        sentences = [
            f"“{fields[name]:.20}” is not valid for {TITLES.get(name, name)}. {reason}."
            for name, reason in wrong.items()
        ]
        return cls.model_validate({n: v for n, v in fields.items() if n not in wrong}), sentences

    def where(self, threshold: float) -> tuple[str, list[Any]]:
        parts = list(self._parts(threshold))
        conditions = [sql for sql, _, _ in parts]
        # Within one dataset, or among the clips, nothing is there twice.
        if self.dataset is None and self.within is None and not (self.media or self.gallery):
            conditions.append("NOT repeated")
        return " AND ".join(conditions), [value for _, values, _ in parts for value in values]

    @property
    def uses_scores(self) -> bool:
        is_bounded = self.min_score is not None or self.max_score is not None
        return is_bounded or self.wrong or self.sort == "score"

    @property
    def words(self) -> str:
        return " ".join(words for *_, words in self._parts(0))

    @property
    def order(self) -> str:
        direction = "DESC" if self.descending else "ASC"
        return ", ".join(f"{c} {direction} NULLS LAST" for c in (*ORDERS[self.sort], "line_id"))

    def _parts(self, threshold: float) -> Iterator[tuple[str, list[Any], str]]:
        for column, words in (
            ("speaker", "by {}"),
            ("series", "of {}"),
            ("season", "in season {}"),
            ("episode", "in episode {}"),
            ("dataset", "from {}"),
        ):
            if (value := getattr(self, column)) is not None:
                yield f"{column} = ?", [value], words.format(value)
        if self.within is not None:
            yield "episode_id = ?", [self.within], "in one episode"
        if self.label:
            yield LABELS[self.label][0], [], LABELS[self.label][1]
        if self.min_score is not None:
            yield "score >= ?", [self.min_score / 100], f"scored {self.min_score:g}% or more"
        if self.max_score is not None:
            yield "score <= ?", [self.max_score / 100], f"scored {self.max_score:g}% or less"
        if self.media or self.gallery:
            yield "has_media", [], "with a clip"
        if self.wrong:
            yield "(score > ?) <> laughed", [threshold], "that the model got wrong"
        if self.search:
            yield *condition(self.search, self.partial), f"containing “{self.search}”"
