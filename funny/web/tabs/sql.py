"""The Explore tab's SQL box."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse

from funny.core.settings import settings
from funny.display.rendering import render
from funny.library import sql
from funny.library.example_queries import EXAMPLES
from funny.web.site import Site

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)


@router.get("/sql")
def box(site: Site) -> str:
    return render(
        "explore/sql/box.html",
        schema=site.library.columns(),
        examples=EXAMPLES,
        limits=settings(),
        max_characters=sql.MAX_QUERY_CHARACTERS,
    )


@router.post("/sql")
def answer(site: Site, query: Annotated[str, Form()] = "") -> str:
    columns, rows, more = sql.run(site.library, query)
    return render("explore/sql/answer.html", columns=columns, rows=rows, more=more)
