"""The frame around the tabs: title, theme, styles and scripts."""

from pathlib import Path
from typing import Any

import gradio as gr
from fastapi import APIRouter
from fastapi.responses import FileResponse

from funny.core import sample
from funny.core.errors import NotFound
from funny.display import document
from funny.server.jobs import Jobs
from funny.web.tabs import analyse, form

STATIC = Path(__file__).parent / "static"
STYLES = [document.STATIC / "parts.css", STATIC / "page.css"]
SCRIPTS = [
    document.STATIC / "charts.js",
    *(STATIC / f"{n}.js" for n in ("views", "analyse", "viewer")),
]
TABS = ("analyse", "explore", "characters", "learn", "viewer", "scenes")

router = APIRouter()


def build(jobs: Jobs, uploads: Path) -> gr.Blocks:
    links = "".join(
        f'<a role="tab" href="?tab={tab}" aria-controls="tab-{tab}">{tab.title()}</a>'
        for tab in TABS
    )
    with gr.Blocks(title="funny", analytics_enabled=False) as page, gr.Column(elem_id="app"):
        form.Html(f"""<header id="masthead"><h1>funny<span aria-hidden="true">.</span></h1>
<p>Find the funny moments in a clip, and see why.</p>
<span id="models" role="status"></span></header>
<nav id="tabs" role="tablist">{links}</nav>""")
        with gr.Column(elem_id="tab-analyse"):
            form.build(jobs, uploads)
            form.Html(analyse.FRAME)
        form.Html(
            "".join(
                f'<div id="tab-{t}" class="view" role="tabpanel" hidden></div>' for t in TABS[1:]
            )
        )
    # Handlers only start jobs, which have their own queue.
    return page.queue(default_concurrency_limit=None)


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
    css, js = (
        "\n".join(f.read_text(encoding="utf-8") for f in files) for files in (STYLES, SCRIPTS)
    )
    head = f"<style>{document.COLOUR_RULES}{css}</style><script>{js}</script>"
    return {"theme": theme, "head": head, "favicon_path": str(STATIC / "icon.svg")}


@router.get("/ui/plotly.js")
def plotly() -> FileResponse:
    return FileResponse(document.PLOTLY, headers={"Cache-Control": "max-age=86400"})


@router.get("/sample/{slug}.{ending}")
def sketch_file(slug: str, ending: str) -> FileResponse:
    if slug not in sample.sketches() or ending not in ("jpg", "mp4"):
        raise NotFound("There is no such sketch.")
    return FileResponse(sample.FOLDER / f"{slug}.{ending}")
