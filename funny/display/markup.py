"""What all HTML here shares: its colours, safe text, and the plainest elements."""

import base64
import html
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from funny.core.figures import Table

# Each is legible on the light and on the dark background.
COLOURS = {
    "heard": "#e8960c",
    "predicted": "#8563f0",
    "llm": "#7a8a99",
    "smile": "#12a5b0",
    "audio": "#2f8fe0",
    "vision": "#17a673",
    "text": "#e0568f",
}

# Gradio runs HTML through two template engines, so their syntax is escaped too.
_TEMPLATE_SYNTAX = {ord(character): f"&#{ord(character)};" for character in "{}$`\\"}


def escape(text: object) -> str:
    return html.escape(str(text)).translate(_TEMPLATE_SYNTAX)


def address(**parameters: Any) -> str:
    """A link within the page, ready for an attribute."""
    given = {k: 1 if v is True else v for k, v in parameters.items() if v not in (None, "")}
    return escape("?" + urlencode({k: v for k, v in given.items() if v is not False}))


def alert(message: str) -> str:
    return f'<p class="alert" role="alert">{escape(message)}</p>'


def notes(sentences: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    return f'<ul class="notes">{items}</ul>' if items else ""


def legend(keys: Mapping[str, str]) -> str:
    items = "".join(f'<li><i class="{kind}"></i>{escape(text)}</li>' for kind, text in keys.items())
    return f'<ul class="legend">{items}</ul>'


def grid(header: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "") -> str:
    """A table whose cells are HTML already."""
    head = "".join(f'<th scope="col">{cell}</th>' for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"""<div class="scrolls"><table class="{kind}"><thead><tr>{head}</tr></thead>
<tbody>{body}</tbody></table></div>"""


def table(figures: Table) -> str:
    cells = ([escape(cell) for cell in row] for row in figures.cells)
    body = grid([escape(name) for name in figures.header], cells, "figures")
    return f"<h4>{escape(figures.title)}</h4>{body}{notes(figures.notes)}"


def select(name: str, label: str, options: Mapping[Any, str], chosen: Any) -> str:
    items = "".join(
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(text)}</option>'
        for value, text in options.items()
    )
    return f'<label>{label}<select name="{name}">{items}</select></label>'


def checkbox(name: str, label: str, checked: bool, value: str = "1") -> str:
    box = f'<input type="checkbox" name="{name}" value="{value}"{" checked" * checked}>'
    return f'<label class="check">{box}{label}</label>'


def verdict(kind: str, name: str, figure: str, caption: str) -> str:
    parts = f"<span>{name}</span><strong>{figure}</strong><small>{caption}</small>"
    return f'<div class="verdict {kind}">{parts}</div>'


def image_source(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
