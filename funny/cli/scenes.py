"""The command that judges a scene."""

import typer

from funny.cli.options import AsJson, Files
from funny.cli.viewers import PANEL

app = typer.Typer()


@app.command(rich_help_panel=PANEL)
def scene(files: Files, as_json: AsJson = False) -> None:
    """Say which objects are out of place in a picture, or in a layout in JSON."""
    from funny.cli import output
    from funny.scenes import judging
    from funny.scenes.model import Verdict

    def show(file: str, verdict: Verdict) -> None:
        rows = [
            [
                one.name,
                "–" if one.incongruity is None else f"{one.incongruity:.0%}",
                *(", ".join(names) for names in (one.replacements, one.odd_replacements)),
            ]
            for one in verdict.objects
        ]
        notes = [] if verdict.funniness is None else [f"Funniness: {verdict.funniness}"]
        header = ("Object", "Incongruity", "More ordinary", "Less ordinary")
        output.print_result(file, header, rows, [*notes, *verdict.notes])

    as_dict = Verdict.to_dict if as_json else None
    output.for_each(files, lambda file: judging.judge(judging.read_scene(file)[0]), as_dict, show)
