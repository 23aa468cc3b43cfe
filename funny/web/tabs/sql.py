"""The Explore tab's SQL box."""

import json
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse

from funny.core.settings import settings
from funny.display import markup
from funny.display.markup import escape
from funny.library import sql
from funny.web.site import Site

BOX = """<details class="card" id="sql"><summary>Ask in SQL</summary>
<div data-load="ui/sql"></div></details>"""
EXAMPLES = {
    "Laugh rates": """SELECT series, speaker, count(*) AS lines, round(avg(laughed::INT), 3) AS rate
FROM lines GROUP BY ALL ORDER BY lines DESC LIMIT 10""",
    "Do questions get laughs?": """SELECT text LIKE '%?' AS question, count(*) AS lines,
  round(avg(laughed::INT), 3) AS rate
FROM lines WHERE shown GROUP BY ALL""",
    "Is 70% really 70%?": """SELECT round(score, 1) AS about, count(*) AS lines,
  round(avg(laughed::INT), 2) AS rate
FROM lines WHERE NOT trained_on AND dataset <> 'sample' GROUP BY ALL ORDER BY about""",
}

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)


@router.get("/sql")
def box(site: Site) -> str:
    schema = ""
    for name in site.library.definitions()[1]:
        columns = [row["column_name"] for row in site.library.rows(f"DESCRIBE {name}")]
        schema += f"<dt>{name}</dt><dd>{', '.join(c for c in columns if c != 'folded')}</dd>"
    examples = "".join(
        f'<button type="button" data-fill="{escape(json.dumps(query))}">{escape(name)}</button>'
        for name, query in EXAMPLES.items()
    )
    limits = settings()
    return f"""<dl class="schema">{schema}</dl><form action="ui/sql" method="post">
<label>One SELECT, for at most {limits.sql_seconds:g} s and {limits.sql_rows:,} rows
<textarea name="query" rows="4" spellcheck="false" class="code"
  maxlength="{sql.MAX_QUERY_CHARACTERS}">{escape(EXAMPLES["Laugh rates"])}</textarea></label>
<div class="controls"><button class="leads">Run</button>{examples}</div><output></output></form>"""


@router.post("/sql")
def answer(site: Site, query: Annotated[str, Form()] = "") -> str:
    columns, rows, more = sql.run(site.library, query)
    cells = (["<small>null</small>" if c is None else escape(c) for c in row] for row in rows)
    count = f"Only the first {len(rows):,} rows are shown." if more else f"Rows: {len(rows):,}."
    return markup.grid([escape(name) for name in columns], cells) + f"<small>{count}</small>"
