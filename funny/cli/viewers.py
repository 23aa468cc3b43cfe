"""Commands about viewers' faces and their amusement."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from funny.cli.options import AsJson, Files, Seed

PANEL = "Viewers and scenes"

app = typer.Typer()

Column = Annotated[str | None, typer.Option(help="The name of that column, if it is unusual.")]


@app.command(rich_help_panel=PANEL)
def smile(files: Files, as_json: AsJson = False) -> None:
    """Measure the smiles in a reaction video or a picture."""
    from funny.amusement import reaction
    from funny.cli import output
    from funny.media.recording import temporary_workspace

    def run(file: Path) -> reaction.Reaction:
        with temporary_workspace() as workspace:
            return reaction.measure(file, workspace)

    def show(file: str, found: reaction.Reaction) -> None:
        shares, end = {"all": found.share()}, found.timeline[-1].time if found.timeline else 0
        shares |= {name: found.parts(end + 0.01)[name] for name in reaction.THIRDS if end}
        cells = ["no face" if share is None else f"{share:.0%}" for share in shares.values()]
        output.print_result(file, ["", *shares], [["% Smile", *cells]], found.notes)

    output.for_each(files, run, reaction.Reaction.to_dict if as_json else None, show)


@app.command(rich_help_panel=PANEL)
def stimulus(
    files: Files,
    bins: Annotated[int, typer.Option(min=1, max=10_000, help="Equal parts of the clip.")] = 3,
    tags: Annotated[
        str | None, typer.Option(help="With commas between; the detected objects by default.")
    ] = None,
    corpus: Annotated[Path | None, typer.Option(help="For NGD: text, one document a line.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a clip's movement, saliency and semantic distances, for a study."""
    from funny.amusement.stimulus import describe
    from funny.cli import output

    def show(file: str, found: dict[str, Any]) -> None:
        rows = [[str(value) for value in part.values()] for part in found["bins"]]
        facts = f"Tags: {', '.join(found['tags'])}. Wu-Palmer: {found['wu_palmer']}. "
        facts += f"NGD: {found['ngd']}."
        output.print_result(file, list(found["bins"][0]), rows, [facts, *found["notes"]])

    given = None if tags is None else tags.split(",")
    output.for_each(
        files, lambda f: describe(f, bins, given, corpus), dict if as_json else None, show
    )


@app.command(rich_help_panel=PANEL)
def study(
    files: Annotated[
        list[Path], typer.Argument(metavar="TRIALS.csv...", help="Parts of one study.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The report; a new file here by default.")
    ] = None,
    participant: Column = None,
    rating: Column = None,
    permutations: Annotated[int, typer.Option(min=19, max=100_000)] = 100,
    candidates: Annotated[int, typer.Option(min=1, max=32, help="Settings to search.")] = 8,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Decode amusement from faces and clips in your own trials, and write a report."""
    from funny.amusement import study as analysis
    from funny.amusement import trials
    from funny.cli import output as printing
    from funny.core.errors import FunnyError
    from funny.export import study_report

    try:
        target = (
            printing.new_file(output)
            if output
            else printing.free_name(f"{files[0].stem}-study.html")
        )
        read = trials.read_trials(files, participant, rating)
    except FunnyError as error:
        printing.fail(str(files[0]), error, as_json)
        raise typer.Exit(1) from None
    done = analysis.run(read, analysis.Effort(permutations, candidates, seed))
    target.write_text(
        study_report.to_html(done, f"Amusement study: {files[0].name}"), encoding="utf-8"
    )
    if as_json:
        extras = {"file": str(files[0]), "report": str(target), "verdict": done.verdict}
        printing.print_json(extras | asdict(done))
    else:
        printing.print_tables(study_report.tables(done), as_json=False)
        printing.out.print(done.verdict, *done.notes, f"The report is {target}", sep="\n")
