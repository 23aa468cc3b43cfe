"""`funny export`: analyse once, or open a saved analysis, and write each file whole."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from funny.core import selection
from funny.core.errors import BadInput
from funny.core.records import Clip, Request
from funny.export import clips, formats, original
from funny.export.clips import ClipOptions
from funny.files.atomic import whole_file
from funny.media.recording import Workspace, make_preview, temporary_workspace
from funny.pipeline import saved


@dataclass(frozen=True)
class Order:
    """What to write."""

    targets: Sequence[Path]
    form: str | None = None  # None lets each target's ending say
    recording: Path | None = None  # of a saved analysis
    laughter: Path | None = None  # for a laugh track
    options: ClipOptions = field(default_factory=ClipOptions)
    jokes: Sequence[int] = ()  # by their numbers in `funny jokes`
    llm: bool = False


def export(request: Request, order: Order) -> None:
    names = [order.form or formats.format_for(target) for target in order.targets]
    _check(request, order, names)
    with temporary_workspace(preview=any(map(_shows_recording, names)), may_copy=True) as workspace:
        clip, recording, options = (
            _clip(request, workspace, order.llm),
            order.recording,
            order.options,
        )
        if recording:
            original.check(clip.analysis, recording)
        if order.jokes:
            lines = selection.lines_of(clip.analysis, order.jokes)
            options = replace(options, selection=replace(options.selection, lines=lines))

        @cache
        def converted(file: Path) -> Path | None:
            return make_preview(file, workspace).preview

        for name, target in zip(names, order.targets, strict=True):
            source = clip.preview
            if recording and not source and _shows_recording(name):
                is_direct = formats.FORMATS[name].cuts and clips.can_cut(recording)
                source = recording if is_direct else converted(recording)
            with whole_file(target) as draft:
                formats.write(name, replace(clip, preview=source), draft, order.laughter, options)


def _check(request: Request, order: Order, names: Sequence[str]) -> None:
    forms = [formats.FORMATS[name] for name in names]
    needs_recording = any(form.needs_recording for form in forms)
    if needs_recording and saved.is_saved(request.file) and not order.recording:
        raise BadInput("A saved analysis holds no video or sound; give its clip with --recording.")
    if (order.jokes or order.options != ClipOptions()) and not any(form.cuts for form in forms):
        raise BadInput("--joke, --seconds, --shape and --no-captions are for a reel or clips.")


def _shows_recording(name: str) -> bool:
    return formats.FORMATS[name].needs_recording or name == "report"


def _clip(request: Request, workspace: Workspace, llm: bool) -> Clip:
    # The pipeline would do the same, after seconds of imports.
    if saved.is_saved(request.file) and not llm and not request.audience:
        return Clip(saved.read_analysis(request.file))
    from funny.pipeline import analysing

    return analysing.analyze_in(workspace, request, llm=llm)
