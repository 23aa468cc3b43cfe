"""The frame around the tabs: title, theme, styles and scripts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gradio as gr
from fastapi import APIRouter
from fastapi.responses import FileResponse

from funny.core import sample
from funny.core.errors import NotFound
from funny.display import offline
from funny.display.rendering import inlined, render
from funny.web.tabs import form

STATIC = Path(__file__).parent / "static"
TABS = ("analyse", "explore", "characters", "learn", "viewer", "scenes")
STYLES = [
    offline.STATIC / "parts.css",
    *(STATIC / "styles" / f"{name}.css" for name in ("page", "forms", "start", "lines", *TABS)),
]
SCRIPTS = {"charts.js": offline.STATIC / "charts.js"} | {
    file.relative_to(STATIC / "scripts").as_posix(): file for file in STATIC.glob("scripts/**/*.js")
}

router = APIRouter()


def build(whisper_sizes: Sequence[str]) -> gr.Blocks:
    """Gradio is only the frame. The page sends it no events, since two that overlap can race."""
    html = render("page/body.html", tabs=TABS, **form.choices(whisper_sizes))
    with gr.Blocks(title="funny", analytics_enabled=False) as page, gr.Column(elem_id="app"):
        gr.HTML(str(html), apply_default_css=False, js_on_load=None)
    return page


def look() -> dict[str, Any]:
    system = [gr.themes.Font(name) for name in ("ui-sans-serif", "system-ui", "sans-serif")]
    theme = gr.themes.Base(
        primary_hue="violet",
        neutral_hue="stone",
        radius_size="lg",
        font=system,
        font_mono=[gr.themes.Font("ui-monospace"), gr.themes.Font("monospace")],
    ).set(
        body_background_fill="#faf8f5",
        body_background_fill_dark="#161412",
        block_background_fill="#ffffff",
        block_background_fill_dark="#211e1b",
        body_text_color_subdued="*neutral_600",
        body_text_color_subdued_dark="*neutral_400",
        button_primary_background_fill="*primary_600",
        button_primary_background_fill_hover="*primary_700",
    )
    head = str(render("page/head.html", styles=inlined(STYLES)))
    return {"theme": theme, "head": head, "favicon_path": str(STATIC / "icon.svg")}


@router.get("/ui/scripts/{name:path}")
def script(name: str) -> FileResponse:
    if name not in SCRIPTS:
        raise NotFound("There is no such script.")
    headers = {"Cache-Control": "no-cache"}  # Modules of two versions would not fit together.
    return FileResponse(SCRIPTS[name], headers=headers, media_type="text/javascript")


@router.get("/ui/plotly.js")
def plotly() -> FileResponse:
    return FileResponse(offline.PLOTLY, headers={"Cache-Control": "max-age=86400"})


@router.get("/sample/{slug}.{ending}")
def sketch_file(slug: str, ending: str) -> FileResponse:
    if slug not in sample.sketches() or ending not in ("jpg", "mp4"):
        raise NotFound("There is no such sketch.")
    return FileResponse(sample.FOLDER / f"{slug}.{ending}")
