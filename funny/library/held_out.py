"""Which episodes cannot judge the model: those it was trained on, and those that tuned it."""

from collections.abc import Sequence

from funny.corpora.episodes import episode_name, split_by_name, split_of
from funny.library.snapshots import Connection
from funny.runtime.model_thread import in_turn
from funny.scoring import load_scorer

SITCOMS = ("Seinfeld", "Friends", "The Big Bang Theory")


def was_trained_on(
    name: str, place: tuple[str, int | None, int | None], texts: Sequence[str] = ()
) -> bool:
    """By its name, by its `place` (show, season and episode), or by its words."""
    known, (show, season, number) = in_turn(load_scorer).trained_on, place
    names = (
        [name] if season is None or number is None else [name, episode_name(show, season, number)]
    )
    return any(map(known.has_name, names)) or known.has_words(texts)


def validation_episodes(connection: Connection) -> list[int]:
    episodes = connection.execute(
        "SELECT episode_id, dataset, series, season, episode, name FROM stored.episodes"
    )
    return [episode_id for episode_id, *facts in episodes.fetchall() if _is_validation(*facts)]


def _is_validation(
    dataset: str, show: str, season: int | None, number: int | None, name: str
) -> bool:
    if dataset == "white-house":  # A speech is named by its office and date, and split by month.
        return split_by_name(name.removeprefix(f"{show} ")[:7]) == "validation"
    if show.title() not in SITCOMS or season is None or number is None:
        return False
    return split_of(show.title(), season, number) == "validation"
