"""`funny export`: analyse once, or open a saved analysis, and write each file whole."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from funny.core.errors import BadInput
from funny.core.records import Clip, Request
from funny.export import formats
from funny.files.atomic import whole_file
from funny.media.recording import make_preview, temporary_workspace
from funny.pipeline import saved


def export(
    request: Request,
    targets: Sequence[Path],
    form: str | None,
    recording: Path | None,
    laughter: Path | None,
    *,
    llm: bool,
) -> None:
    names = [form or formats.format_for(target) for target in targets]
    needs_preview = any(formats.FORMATS[name].needs_recording for name in names)
    is_saved = saved.is_saved(request.file)
    if needs_preview and is_saved and not recording:
        raise BadInput("A saved analysis holds no video or sound; give its clip with --recording.")
    with temporary_workspace(
        preview=needs_preview or "report" in names, may_copy=True
    ) as workspace:
        if is_saved and not llm:  # The pipeline would do the same, after seconds of imports.
            clip = Clip(saved.read_analysis(request.file))
        else:
            from funny.pipeline import analysing

            clip = analysing.analyze_in(workspace, request, llm=llm)
        if recording and is_saved:
            clip = replace(clip, preview=make_preview(recording, workspace).preview)
        for name, target in zip(names, targets, strict=True):
            with whole_file(target) as draft:
                formats.write(name, clip, draft, laughter)
