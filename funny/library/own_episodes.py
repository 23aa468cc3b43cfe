"""What the owner changes afterwards: removing an episode, and naming its speakers."""

from collections.abc import Mapping

from funny.core.errors import BadInput, NotFound
from funny.core.settings import settings
from funny.library import snapshots, writer
from funny.library.catalogue import OWN_SOURCE, not_installed
from funny.library.reader import Library, Row
from funny.library.snapshots import Connection

MAX_NAME_CHARACTERS = 60


def listed(library: Library, dataset: str) -> list[Row]:
    if not library.rows("FROM datasets WHERE name = ?", [dataset]):
        raise not_installed(dataset)
    return library.rows(
        """SELECT name, title, season, episode, coalesce(lines, 0) AS lines, episode_id
        FROM episodes LEFT JOIN (SELECT episode_id, count(*) AS lines FROM lines GROUP BY ALL)
        USING (episode_id) WHERE dataset = ? ORDER BY season, episode, name""",
        [dataset],
    )


def remove(library: Library, dataset: str, episode: str) -> str:
    """`episode` is its name, or the end of it, such as 1x03. Gives the whole name."""
    names, asked = [row["name"] for row in listed(library, dataset)], episode.casefold()
    found = [name for name in names if name == episode]
    found = found or [name for name in names if f" {name.casefold()}".endswith(f" {asked}")]
    if len(found) != 1:
        problem = "more than one episode" if found else "no episode"
        raise BadInput(
            f"{dataset} has {problem} {episode}; `funny datasets episodes {dataset}` names them."
        )
    with snapshots.writing() as connection:
        writer.delete_episodes(connection, dataset, found)
        writer.delete_stray_scores(connection)
    return found[0]


def can_correct(library: Library, dataset: str) -> bool:
    """Only indexed episodes, and only on the owner's own machine."""
    if library.public or settings().read_only_library:
        return False
    return bool(library.rows("FROM datasets WHERE name = ? AND source = ?", [dataset, OWN_SOURCE]))


def name_speakers(library: Library, episode_id: int, names: Mapping[int, str]) -> None:
    """`names` are by the line's place in the episode. An empty one means nobody."""
    episodes = library.rows("FROM episodes WHERE episode_id = ?", [episode_id])
    _check(library, episodes[0]["dataset"] if episodes else "")
    with snapshots.writing() as connection:
        speakers = _speakers(connection, episode_id)
        for place, name in names.items():
            if not 0 <= place < len(speakers):
                raise BadInput("The episode has no such line; reload the page.")
            speakers[place] = _tidied(name)
        writer.put_speakers(connection, episode_id, speakers)


def rename(library: Library, dataset: str, old: str, new: str) -> int:
    """In every episode; a name that is in use makes the two one. Gives the number of lines."""
    _check(library, dataset)
    if not (name := _tidied(new)):
        raise BadInput("Give the new name.")
    with snapshots.writing() as connection:
        episodes = connection.execute(
            "SELECT episode_id, count(*) FROM lines WHERE dataset = ? AND speaker = ? GROUP BY ALL",
            [dataset, old],
        ).fetchall()
        if not episodes:
            raise BadInput(f"Nobody in {dataset} is called {old}.")
        for episode_id, _ in episodes:
            speakers = [name if who == old else who for who in _speakers(connection, episode_id)]
            writer.put_speakers(connection, episode_id, speakers)
    return sum(lines for _, lines in episodes)


def _check(library: Library, dataset: str) -> None:
    if not can_correct(library, dataset):
        raise NotFound(
            "Speakers can be corrected only in episodes that `funny index` added, on the owner's "
            "own machine, in a library that is not read-only."
        )


def _speakers(connection: Connection, episode_id: int) -> list[str | None]:
    query = "SELECT speaker FROM lines WHERE episode_id = ? ORDER BY line_id"
    return [speaker for (speaker,) in connection.execute(query, [episode_id]).fetchall()]


def _tidied(name: str) -> str | None:
    name = " ".join(name.split())
    if len(name) > MAX_NAME_CHARACTERS or not name.isprintable():
        raise BadInput(f"A name may have at most {MAX_NAME_CHARACTERS} printable characters.")
    return name or None
