"""Commands that fill and read the library."""

import threading
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from funny.cli.options import AsJson

PANEL = "Library"

app = typer.Typer()
datasets = typer.Typer(
    help="List, add, remove and score the library's datasets.", no_args_is_help=True
)
app.add_typer(datasets, name="datasets", rich_help_panel=PANEL)

Name = Annotated[str, typer.Argument(help="As `funny datasets list` names it.")]


@datasets.command("list")
def list_datasets(as_json: AsJson = False) -> None:
    """Show what the library holds, and what can be added."""
    from funny.cli import output
    from funny.library import snapshots
    from funny.library.catalogue import catalogue
    from funny.library.reader import Library

    absent = {"episodes": 0, "lines": 0, "scored": 0, "installed": False}
    rows: dict[str, dict[str, Any]] = {
        name: asdict(card) | absent for name, card in catalogue().items()
    }
    rows |= {row["name"]: row | {"installed": True} for row in Library().datasets()}
    if as_json:
        for row in rows.values():
            output.print_json(row)
        return
    cells = [
        [row["name"], row["title"], "yes" if row["public"] else "no"]
        + [f"{row[n]:,}" if row["installed"] else "–" for n in ("episodes", "lines", "scored")]
        for row in rows.values()
    ]
    output.print_rows(("Name", "Title", "Public", "Episodes", "Lines", "Scored"), cells)
    print(f"\nThe library is {snapshots.current()}")


@datasets.command()
def add(
    name: Name,
    local: Annotated[
        Path | None, typer.Option("--from", help="A copy: a folder or an archive.")
    ] = None,
) -> None:
    """Download a dataset, or read a local copy. Adding it again replaces it."""
    from funny.library import importers
    from funny.library.reader import Library

    importers.add(name, local)
    (added,) = (row for row in Library().datasets() if row["name"] == name.casefold())
    print(f"Added {added['name']}: {added['lines']:,} lines in {added['episodes']:,} episodes.")


@datasets.command()
def episodes(name: Name, as_json: AsJson = False) -> None:
    """Show a dataset's episodes."""
    from funny.cli import output
    from funny.library import own_episodes
    from funny.library.reader import Library

    rows = own_episodes.listed(Library(), name.casefold())
    if as_json:
        for row in rows:
            output.print_json(row)
        return
    cells = [[row["name"], row["title"], f"{row['lines']:,}"] for row in rows]
    output.print_rows(("Episode", "Title", "Lines"), cells)


@datasets.command()
def remove(
    name: Name,
    episode: Annotated[
        str | None, typer.Option(help="Only this one, such as 1x03; `episodes` names them.")
    ] = None,
) -> None:
    """Remove a dataset or one of its episodes, with the scores and the previews."""
    from funny.library import importers, own_episodes
    from funny.library.reader import Library

    if episode is None:
        importers.remove(name)
        print(f"Removed {name}.")
    else:
        print(f"Removed {own_episodes.remove(Library(), name.casefold(), episode)} from {name}.")


@datasets.command()
def rename_speaker(name: Name, old: str, new: str) -> None:
    """Rename a speaker in all of your own episodes of a show, or make two speakers one."""
    from funny.library import own_episodes
    from funny.library.reader import Library

    lines = own_episodes.rename(Library(), name.casefold(), old, new)
    print(f"Renamed {old} in {lines:,} lines.")


@datasets.command()
def ship_scores(
    most: Annotated[
        int | None, typer.Option("--episodes", min=1, help="Stop after so many.")
    ] = None,
    file: Annotated[Path | None, typer.Option("--to", help="The bundled file by default.")] = None,
) -> None:
    """For developers: work out the scores of Seinfeld that come with the app."""
    from funny.core.progress import counter
    from funny.library import shipped_scores, views
    from funny.library.reader import Library

    file, library = file or views.SHIPPED_SCORES, Library()
    missing = shipped_scores.missing(library, file)
    with counter("Scoring", len(chosen := missing[:most])) as bar:
        for _ in shipped_scores.extend(library, file, chosen):
            bar.update(1)
    print(f"Episodes added to {file}: {len(chosen)}. Still missing: {len(missing) - len(chosen)}.")


@datasets.command()
def score(
    name: Annotated[str | None, typer.Argument(help="All of them by default.")] = None,
) -> None:
    """Score the lines that the checkpoint in use has not scored yet."""
    from contextlib import closing

    from funny.core.progress import counter
    from funny.library import scoring
    from funny.library.reader import Library

    episodes = scoring.unscored(library := Library(), name and name.casefold())
    total = sum(episode["n"] for episode in episodes)
    steps = scoring.score_episodes(library, episodes, threading.Event())
    with counter("Scoring", total) as bar, closing(steps):
        for lines in steps:
            bar.update(lines)
    print(f"Scored {total:,} lines.")


@app.command(rich_help_panel=PANEL)
def index(
    folder: Path,
    name: Annotated[str, typer.Option(help="The show's name.")],
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler.")] = None,
    as_json: AsJson = False,
) -> None:
    """Analyse your own episodes into the library."""
    from funny.cli import output
    from funny.library import indexing

    done = indexing.index(folder, name, scheduler)
    if as_json:
        output.print_json(asdict(done))
    else:
        counts = f"{done.indexed} indexed, {done.skipped} already done, {len(done.failed)} failed"
        print(f"Dataset {done.dataset}: {counts}.")
    raise typer.Exit(int(bool(done.failed)))


@app.command(rich_help_panel=PANEL)
def characters(
    dataset: Annotated[str, typer.Argument(help="A dataset or a show.")],
    show: Annotated[str | None, typer.Option(help="One show of the dataset.")] = None,
    season: Annotated[int | None, typer.Option(min=0, max=9999)] = None,
    min_lines: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="1% of all lines by default.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rank the characters by their laughs."""
    from funny.cli import output
    from funny.core.errors import FunnyError
    from funny.library import characters as queries
    from funny.library.reader import Library

    try:
        scope = queries.resolve(library := Library(), dataset, show, season)
        ranked = queries.rank(library, scope, min_lines)
    except FunnyError as error:
        output.fail(dataset, error, as_json)
        raise typer.Exit(1) from None
    if as_json:
        output.print_json({"dataset": scope.dataset, "verdict": ranked.verdict} | asdict(ranked))
        return
    rows = [
        [
            f"{one.name} (guest)" if one.guest else one.name,
            one.show,
            f"{one.lines:,}",
            f"{one.value:.3f}",
            "{:.3f} to {:.3f}".format(*one.value_interval),
        ]
        for one in ranked.characters
    ]
    output.print_rows(("Character", "Show", "Lines", ranked.measure.capitalize(), "Interval"), rows)
    output.out.print("", ranked.verdict, ranked.method, sep="\n")
