"""Results on standard output; progress and errors on standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import asdict
from itertools import chain, count
from pathlib import Path
from typing import Any

import typer
from rich.console import Console
from rich.table import Column, Table

from funny.core import summary
from funny.core.contest import contest_of
from funny.core.errors import BadInput, FunnyError, noticing_full_disk
from funny.core.figures import Table as Figures
from funny.core.progress import Stages
from funny.core.records import Analysis, Progress
from funny.core.set_report import summary_of

SECONDS_PER_MARK = 2  # in the bar of a minute's laughter

# Without markup, "[bold]" in a transcript or a file name stays text.
out = Console(
    markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 160
)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)
_stages = Stages()


@contextmanager
def working() -> Iterator[None]:
    """Keeps what libraries print out of the results, and clears the progress bar at the end."""
    with closing(_stages), redirect_stdout(sys.stderr), noticing_full_disk():
        yield


def for_each[T](
    files: Iterable[str],
    run: Callable[[Path], T],
    as_dict: Callable[[T], dict[str, Any]] | None,
    show: Callable[[str, T], None],
) -> None:
    """JSON if `as_dict` is given. A bad file does not stop the others, but sets the exit status."""
    failed = False
    for file in files:
        try:
            with working():
                result = run(Path(file))
        except (FunnyError, OSError) as error:
            failed = True
            fail(file, error, as_json=bool(as_dict))
        else:
            if as_dict:
                print_json({"file": file} | as_dict(result) | {"file": file})
            else:
                show(file, result)
    raise typer.Exit(int(failed))


def fail(file: str, error: Exception, as_json: bool) -> None:
    if as_json:
        print_json({"file": file, "error": str(error)})
    else:
        err.print(_inert(f"{file}: {error}"), style="red", soft_wrap=True)


def new_file(path: Path) -> Path:
    """Checked before the work, and so that nothing of the user's is overwritten."""
    if path.exists():
        raise BadInput(f"{path} already exists; choose another name, or delete it first.")
    if not path.parent.is_dir():
        raise BadInput(f"The folder {path.parent} does not exist.")
    return path


def free_name(name: str) -> Path:
    names = (Path(name).with_stem(f"{Path(name).stem}-{number}") for number in count(2))
    return next(path for path in chain([Path(name)], names) if not path.exists())


def show_progress(progress: Progress) -> None:
    _stages.show(summary.STAGES[progress.stage], progress.fraction)


def print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(fields), flush=True)


def print_tables(tables: Iterable[Figures], as_json: bool) -> None:
    for figures in tables:
        if as_json:
            print_json(asdict(figures))
            continue
        out.print(figures.title, style="bold")
        print_rows(figures.header, figures.cells)
        out.print(*figures.notes, "", sep="\n")


def print_rows(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*(Column(name, overflow="fold") for name in header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(_inert, row))
    if table.row_count:
        out.print(table)


def print_result(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], notes: Iterable[str]
) -> None:
    out.print(_inert(title), style="bold")
    print_rows(header, rows)
    for note in notes:
        out.print(_inert(note), style="dim")


def print_analysis(file: str, analysis: Analysis) -> None:
    header = ["Time", "Predicted", "Heard", "Line"]
    rows = [
        [
            summary.clock(moment.start),
            f"{moment.score:4.0%}" if summary.is_predicted(moment) else "   –",
            f"{moment.heard_laugh_seconds:.1f} s" if moment.heard_laugh_seconds else "",
            (f"{moment.speaker}: " if moment.speaker else "") + summary.words(moment),
        ]
        for moment in analysis.moments
    ]
    notes = [summary.audience(analysis), *analysis.notes]
    if analysis.llm:
        header.insert(2, "LLM")
        for row, moment in zip(rows, analysis.moments, strict=True):
            row.insert(2, "" if moment.llm_score is None else f"{moment.llm_score:4.0%}")
        notes.append(f"The LLM is {analysis.llm}.")
    if contest := contest_of(analysis):
        notes.append(contest.verdict)
    print_result(f"{file} ({summary.clock(analysis.duration)})", header, rows, notes)
    print_set_report(analysis)


def print_set_report(analysis: Analysis) -> None:
    report, clock = summary_of(analysis), summary.clock
    if report.laughs is None:
        return
    gaps = (f"{gap.seconds:.0f} s from {clock(gap.start)}" for gap in report.gaps)
    applause = f"{summary.times(len(analysis.applause))}, for {report.applause_seconds:.1f} s"
    figures = {
        "Laughs per minute": f"{report.laughs_per_minute:.1f}",
        "Laugh seconds per minute": f"{report.laugh_seconds_per_minute:.1f}",
        "First laugh": "none" if report.first_laugh is None else clock(report.first_laugh),
        "Longest gaps": ", ".join(gaps) or "none",
        "Applause": applause if analysis.applause else "none",
    }
    out.print()
    print_rows(("Set report", ""), figures.items())
    if len(report.minutes) > 1:
        rows = [
            [
                f"{clock(minute.start)}-{clock(minute.end)}",
                str(minute.laughs),
                f"{minute.laugh_seconds:4.1f} s",
                "#" * round(minute.laugh_seconds / SECONDS_PER_MARK),
            ]
            for minute in report.minutes
        ]
        out.print()
        print_rows(("Minute", "Laughs", "Laughter", ""), rows)


def print_laughs(file: str, analysis: Analysis) -> None:
    rows = [[f"{x.start:7.2f}", f"{x.end:7.2f}", f"{x.confidence:4.0%}"] for x in analysis.laughs]
    title, header = f"{file} ({summary.clock(analysis.duration)})", ("Start", "End", "Confidence")
    print_result(title, header, rows, [summary.audience(analysis), *analysis.notes])


def _inert(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)
