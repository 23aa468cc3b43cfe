"""`funny datasets add` and `remove`, and the datasets that a first start brings."""

import logging
from collections.abc import Iterable
from pathlib import Path

from funny.core.errors import BadInput, Cancelled, FunnyError
from funny.core.settings import settings
from funny.library import lehrer, people, snapshots, sources, writer
from funny.library.analysed import Pause, no_pause
from funny.library.catalogue import OWN_SOURCE, Card, catalogue, not_installed
from funny.library.published import READERS
from funny.library.writer import Entry

BUNDLED = ("sample", "seinfeld")
STARTERS = ("lehrer", "white-house")  # They may be shown in public, but must be downloaded.

log = logging.getLogger(__name__)


def ensure() -> Path:
    """The current snapshot, which is built if there is none."""
    if not snapshots.current():
        if settings().read_only_library:
            raise FunnyError(f"There is no library in {snapshots.folder()}, and it is read-only.")
        with snapshots.writing() as connection:
            if not snapshots.current():  # Another process may have built it while we waited.
                for name in BUNDLED:
                    _replace(connection, catalogue()[name], READERS[name](()))
    return snapshots.current() or ensure()


def add(name: str, local: Path | None = None, pause: Pause = no_pause) -> None:
    """Adding again replaces the dataset."""
    if not (card := catalogue().get(name.casefold())):
        raise BadInput(f"There is no dataset {name}; choose among {', '.join(catalogue())}.")
    if local and card.name == "sample":
        raise BadInput("The sample is bundled, so it takes no --from.")
    snapshots.check_writable()
    ensure()
    entries: Iterable[Entry]
    if card.name == "lehrer":
        entries = lehrer.entries([local] if local else lehrer.download(), pause)
    else:
        entries = READERS[card.name]([local] if local else sources.download(card.name))
    with snapshots.writing() as connection:
        if not _replace(connection, card, entries):
            where = local or "The download"
            raise BadInput(f"{where} holds nothing of {card.name}; see datasets/{card.name}.md.")


def add_starters(installed: Iterable[str], pause: Pause = no_pause) -> list[str]:
    """Those that the library lacks, unless its owner removed them. Gives the ones that failed."""
    if not settings().starter_datasets or settings().read_only_library:
        return []
    failed, present = {}, set(installed)
    for name in STARTERS:
        if name not in present and not _removal_mark(name).exists():
            try:
                pause()
                add(name, pause=pause)
            except Cancelled:
                raise
            except FunnyError as error:
                failed[name] = error
    if failed:
        log.warning(
            "The library goes without %s until the next start. %s "
            "FUNNY_STARTER_DATASETS=0 stops these attempts.",
            " and ".join(failed),
            next(iter(failed.values())),
        )
    return list(failed)


def remove(name: str) -> None:
    ensure()
    with snapshots.writing() as connection:
        deleted = connection.execute("DELETE FROM datasets WHERE name = ?", [name.casefold()])
        if deleted.fetchall() == [(0,)]:
            raise not_installed(name)
        writer.delete_episodes(connection, name.casefold(), None)
        writer.delete_stray_scores(connection)
    if name.casefold() in STARTERS:
        _removal_mark(name.casefold()).touch()


def _removal_mark(name: str) -> Path:
    return snapshots.folder() / f"removed-{name}"


def _replace(connection: snapshots.Connection, card: Card, entries: Iterable[Entry]) -> int:
    own = "FROM datasets WHERE name = ? AND source = ?"
    if connection.execute(own, [card.name, OWN_SOURCE]).fetchall():
        raise BadInput(f"Your own episodes are named {card.name}; adding would replace them.")
    writer.delete_episodes(connection, card.name, None)
    writer.put_card(connection, card)
    count = len(writer.put_episodes(connection, card, entries))
    writer.delete_stray_scores(connection)
    people.merge(connection)
    return count
