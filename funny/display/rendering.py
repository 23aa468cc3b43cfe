"""The templates' environment. All HTML comes from `render`."""

import base64
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from funny.core import summary
from funny.core.contest import contest_of
from funny.core.set_report import summary_of
from funny.display import lines, shapes, timeline
from funny.display.charts import COLOURS

# Gradio runs HTML through two template engines, so their syntax is escaped too.
_GRADIO_SYNTAX = {ord(character): f"&#{ord(character)};" for character in "{}$`\\"}


def render(template: str, /, **values: Any) -> Markup:
    """Stripped, so that a part with nothing to show is empty to the style sheets as well."""
    return Markup(environment.get_template(template).render(values).strip())


def address(**parameters: Any) -> str:
    """A link within the page. It leaves out what is None, False or empty."""
    given = {
        name: 1 if value is True else value
        for name, value in parameters.items()
        if value is not False and value not in (None, "")
    }
    return "?" + urlencode(given)


def image_source(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def inlined(files: Iterable[Path]) -> Markup:
    """Our own styles or scripts, to stand unescaped in a page."""
    return Markup("\n".join(file.read_text(encoding="utf-8") for file in files))


def _escaped(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    return Markup(str(escape(str(value))).translate(_GRADIO_SYNTAX))


environment = Environment(
    loader=PackageLoader("funny.display"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_escaped,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
environment.globals.update(
    address=address,
    contest_of=contest_of,
    lines=lines,
    summary_of=summary_of,
    colours=COLOURS,
    shapes=shapes,
    summary=summary,
    timelines=timeline,
)
environment.filters.update(
    as_options=lambda values: [(value, value) for value in values],
    clock=summary.clock,
    number=lambda value: f"{value:,g}",
    percent=lambda share, digits=0: f"{share:.{digits}%}",
    points=shapes.points,
    seconds=lambda seconds, digits=1: f"{seconds:.{digits}f} s",
    thousands=lambda count: f"{count:,}",
)
