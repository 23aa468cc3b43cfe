"""Commands that train, judge and publish checkpoints."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from funny.cli.analysis import Method
from funny.cli.options import AsJson, Seed

app = typer.Typer()

Data = Annotated[Path, typer.Argument(help="A folder of episodes, a dataset or a CSV of labels.")]
LabelledFolder = Annotated[
    Path, typer.Argument(help="Recordings, each with Audacity labels in NAME.txt.")
]
Output = Annotated[Path, typer.Option("--output", "-o", help="A new folder for the checkpoint.")]
Checkpoint = Annotated[
    str | None, typer.Option(help="A folder or a Hub repository; the one in use by default.")
]
DataFormat = Annotated[
    Literal["episodes", "csv", "mustard", "mustard++", "ur-funny", "funnynet", "mhd", "meld"]
    | None,
    typer.Option("--format", help="Recognised from the files by default."),
]
Encoder = Annotated[str | None, typer.Option(help="A Hub name or a folder.")]
FromScratch = Annotated[bool, typer.Option("--from-scratch", help="Start with random weights.")]
PANEL = "Training"


@app.command(rich_help_panel=PANEL)
def train(
    data: Data,
    output: Output,
    checkpoint: Checkpoint = None,
    data_format: DataFormat = None,
    from_scratch: FromScratch = False,
    text_encoder: Encoder = None,
    audio_encoder: Encoder = None,
    vision_encoder: Encoder = None,
    epochs: Annotated[float | None, typer.Option(min=0.01, help="Passes over the data.")] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train the fusion model on your own shows, and compare it with the starting one."""
    from funny.cli.output import print_tables
    from funny.core.settings import settings
    from funny.training.fusion import own_data

    start = checkpoint or settings().checkpoint
    encoders = (text_encoder, audio_encoder, vision_encoder)
    plan = own_data.Plan(data, output, start, data_format, from_scratch, *encoders, epochs, seed)
    print_tables(own_data.train(plan), as_json)


@app.command(rich_help_panel=PANEL)
def evaluate(
    data: Data,
    checkpoint: Checkpoint = None,
    data_format: DataFormat = None,
    test: Annotated[
        list[str] | None, typer.Option(help="A named test of a data folder, such as friends.")
    ] = None,
    ablations: Annotated[
        bool, typer.Option("--ablations", help="Also cross-validate each part of the recipe.")
    ] = False,
    llm: Annotated[bool, typer.Option("--llm", help="Also the LLM's four set-ups.")] = False,
    predictions: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A new CSV file, for each line's score and split."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a fusion checkpoint, beside trivial baselines."""
    from funny.cli.output import new_file, print_tables
    from funny.core.settings import settings
    from funny.scoring.scorer import Scorer
    from funny.training.fusion import own_data
    from funny.training.fusion.default_data import DefaultData
    from funny.training.fusion.named_tests import NamedTests
    from funny.training.fusion.predictions import write_predictions

    target = new_file(predictions) if predictions else None
    scorer = Scorer.load(checkpoint or settings().checkpoint)
    if test:
        tests = NamedTests(DefaultData(data, scorer.encoders), scorer)
        findings = tests.run([*test, "llm"] if llm else test)
    else:
        findings = own_data.judge(data, data_format, scorer, ablations=ablations, llm=llm)
    print_tables(findings.tables, as_json)
    if target:
        write_predictions(target, findings.predictions)


@app.command(rich_help_panel=PANEL)
def train_laughter(
    folder: LabelledFolder,
    output: Output,
    checkpoint: Checkpoint = None,
    from_scratch: FromScratch = False,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train the laughter detector on your own Audacity labels."""
    from funny.cli.output import print_tables
    from funny.core.settings import settings
    from funny.training.laughter import own_labels

    start = checkpoint or settings().laughter_checkpoint
    table = own_labels.train_on_labels(folder, output, start, seed, from_scratch=from_scratch)
    print_tables([table], as_json)


@app.command(rich_help_panel=PANEL)
def evaluate_laughter(
    folder: LabelledFolder, method: Method = "network", as_json: AsJson = False
) -> None:
    """Measure the laughter detector in use against Audacity labels."""
    from funny.cli.output import print_tables
    from funny.training.laughter import own_labels

    print_tables([own_labels.judge_method(folder, method)], as_json)


@app.command(rich_help_panel=PANEL)
def rebuild(
    model: Literal["laughter", "fusion", "smile", "scenes"],
    data: Annotated[Path, typer.Argument(help="The data folder; see docs/training.md.")],
    output: Output,
    music: Annotated[Path | None, typer.Option(help="For laughter: a folder of music.")] = None,
    seed: Seed = 0,
) -> None:
    """Rebuild a default checkpoint and its model card."""
    from funny.cli.output import print_tables
    from funny.training import smiles
    from funny.training.fusion.rebuild import rebuild_fusion
    from funny.training.laughter.rebuild import rebuild_laughter
    from funny.training.scenes import ordinary

    recipes = {
        "laughter": lambda: rebuild_laughter(data, music or data / "music", output, seed),
        "fusion": lambda: rebuild_fusion(data, output, seed),
        "smile": lambda: smiles.rebuild(data, output),
        "scenes": lambda: ordinary.rebuild(data, output, seed),
    }
    print_tables(recipes[model](), as_json=False)


@app.command(rich_help_panel=PANEL)
def rebuild_examples(output: Output) -> None:
    """Analyse the bundled sketches, so that they can be shipped with a new checkpoint."""
    from funny.pipeline.clip_cache import write_examples
    from funny.runtime.hub import check_output

    check_output(output)
    write_examples(output)
    print(f"Wrote {output}")


@app.command(rich_help_panel=PANEL)
def train_scenes(
    folder: Annotated[Path, typer.Argument(help="Scenes, ratings.csv and replacements.csv.")],
    output: Output,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train and test the funniness of scenes on rated ones, such as AVH and FOR."""
    from funny.cli.output import print_tables
    from funny.training.scenes import humour

    print_tables(humour.train(folder, output, seed), as_json)


@app.command(rich_help_panel=PANEL)
def push(
    folder: Annotated[Path, typer.Argument(help="The checkpoint.")],
    repository: Annotated[str, typer.Argument(help="For example, you/funny-my-show.")],
    public: Annotated[
        bool, typer.Option("--public", help="A new one is private otherwise.")
    ] = False,
) -> None:
    """Upload a checkpoint to the Hugging Face Hub."""
    from funny.training import publish

    print(publish.push(folder, repository, public=public))
