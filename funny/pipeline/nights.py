"""Recordings and saved analyses in, a comparison out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from funny.core import compare
from funny.core.errors import FunnyError
from funny.core.records import Analysis, Progress, Request
from funny.files.checks import check_file
from funny.pipeline import saved

Watch = Callable[[Progress], None]


def compare_nights(
    nights: Sequence[Path | Analysis], watch: Watch = lambda _: None
) -> compare.Comparison:
    """What is quick to check is checked before any recording is analysed."""
    compare.check_count(len(nights))
    files = list(dict.fromkeys(night for night in nights if isinstance(night, Path)))
    for file in files:
        check_file(file)
    found = {}
    for file in sorted(files, key=saved.is_saved, reverse=True):
        with _naming(file):
            found[file] = replace(analysis_of(Request(file), watch), file=str(file))
    return compare.compare([found[n] if isinstance(n, Path) else n for n in nights])


def analysis_of(request: Request, watch: Watch = lambda _: None) -> Analysis:
    if saved.is_saved(request.file):  # The pipeline would do the same, after seconds of imports.
        return saved.read_analysis(request.file)
    from funny.pipeline import analysing

    return analysing.analyze(request, watch)


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    """With several files, an error must say which one it is about."""
    try:
        yield
    except FunnyError as error:
        if file.name in str(error):
            raise
        raise type(error)(f"{file.name}: {error}") from None
