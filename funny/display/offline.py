"""One HTML file that holds its styles, its scripts and its pictures, and so works offline."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from funny.display.rendering import inlined, render

STATIC = Path(__file__).parent / "static"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def document(template: str, title: str, **values: Any) -> str:
    """The template extends offline/base.html."""
    return render(
        template,
        title=title,
        styles=inlined([STATIC / "parts.css", STATIC / "offline.css"]),
        plotly=inlined([PLOTLY]),
        charts_script=inlined([STATIC / "charts.js"]),
        **values,
    )
