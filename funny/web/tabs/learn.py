"""The Learn tab: a tour with live results, a guessing round, and what the model is worth."""

import random
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse

from funny.core import sample
from funny.core.figures import read_figures
from funny.core.settings import settings
from funny.display import markup, moment, why
from funny.display.clip import MODEL_SCOPE, SMALL_MODELS
from funny.display.markup import escape
from funny.library import browse
from funny.library.writer import LINES_PER_EPISODE
from funny.pipeline import clip_cache
from funny.runtime.downloads import fetch
from funny.runtime.model_thread import in_turn
from funny.web import tour
from funny.web.site import Site
from funny.web.tabs import row

CONTEXT_LINES = 3
LIMITS = (
    "It predicts whether an audience like its own would laugh, not whether a line is good.",
    "That audience speaks English and is mostly American, and editors sweeten laugh tracks.",
    "It cannot follow a callback or a running joke.",
    "No labels check its scores for stretches without speech.",
)

router = APIRouter(prefix="/ui", default_response_class=HTMLResponse)


@router.get("/learn")
def tab() -> str:
    tables = read_figures(fetch(settings().checkpoint))
    scoreboard = "".join(markup.table(table) for table in tables if table.title.startswith("LLM"))
    return f"""<section class="card"><h3>How it works</h3>
<div class="columns narrow steps">
<p><b><i class="heard"></i>Heard.</b> A detector marks where an audience laughs. Each laugh is
credited to the line that ends nearest its start.</p>
<p><b><i class="predicted"></i>Predicted.</b> Another model gets the sound, picture and words up
to a line’s last word, never the laugh, and gives the chance that one follows.</p>
<p><b><i class="text"></i>Why.</b> The three inputs compete for its attention, which is the pie.
Switching each off in turn gives its effect on the score.</p></div></section>
<div data-load="ui/learn/tour"></div>
<div class="columns"><section class="card"><h3>Guess before you see</h3>
<div id="guess" data-load="ui/learn/guess"></div></section>
<section class="card"><h3>What it is worth</h3>{markup.notes(tour.accuracy_in_words(tables))}
<h4>Its limits</h4>{markup.notes([MODEL_SCOPE, *LIMITS])}</section></div>
<section class="card"><h3>A map of the moments</h3>
<p class="scope">Each dot is a moment of the sketches, placed by the two main directions of its
embedding. Moments that the model finds alike lie close together.</p>
{markup.legend({"heard": "Got a laugh", "none": "No laugh"})}
<div class="columns maps" data-load="ui/learn/maps"></div></section>
<section class="card" id="scoreboard"><h3>Against a text-only LLM</h3>
<p class="scope">An AUC of 0.5 is chance, and 1 is perfect. {SMALL_MODELS}</p>
{scoreboard or "<p>This checkpoint has none; <code>funny evaluate --llm</code> makes one.</p>"}
</section>"""


@router.get("/learn/tour")
def steps() -> str:
    cards = []
    for number, step in enumerate(tour.steps(), 1):
        moments = ""
        for one in step.moments:
            span = f"{max(0, one.start - 0.2):.1f},{one.end + 2.5:.1f}"
            moments += f"""<div><video controls playsinline preload="metadata"
  src="sample/{step.slug}.mp4#t={span}"></video>
<blockquote>{escape(one.text or "(nobody speaks)")}</blockquote>
<div class="verdicts">{moment.predicted(one.score, one.expected_laugh_seconds)}
{moment.heard(one.heard_laugh_seconds)}</div>
<div class="reasons">{moment.pie(one.shares)}{moment.effects(one)}</div></div>"""
        link = markup.address(tab="analyse", example=step.slug)
        cards.append(f"""<section class="card{" wide" * (len(step.moments) > 1)}">
<h3>{number}. {step.title} <span class="tag">synthetic</span></h3><p>{escape(step.lesson)}
<a href="{link}">Open the sketch</a></p><div class="columns narrow">{moments}</div></section>""")
    return f'<div class="columns tour">{"".join(cards)}</div>'


@router.get("/learn/maps")
def maps() -> str:
    clips = [clip_cache.sketch_clip(sketch) for sketch in sample.sketches().values()]

    def work() -> str:
        from funny.scoring import explain

        found = explain.embedding_maps(clips)
        return "".join(
            f"<div>{why.embeddings(name, points)}</div>" for name, points in found.items()
        )

    return in_turn(work)


@router.api_route("/learn/guess", methods=["GET", "POST"])
def question(
    site: Site, played: Annotated[int, Form()] = 0, won: Annotated[int, Form()] = 0
) -> str:
    if not (line_id := browse.quiz_line(site.library, random.randrange(2**31))):
        return "<p>The library has no labelled line that may be shown here.</p>"
    return _round(
        site,
        line_id,
        "ui/learn/answer",
        (played, won),
        """<p>Did the audience laugh after the last line?</p><div class="controls">
<button name="laughed" value="1">They laughed</button>
<button name="laughed" value="0">They did not</button></div>""",
    )


@router.post("/learn/answer")
def answer(
    site: Site,
    line_id: Annotated[int, Form()],
    laughed: Annotated[bool, Form()],
    played: Annotated[int, Form()] = 0,
    won: Annotated[int, Form()] = 0,
) -> str:
    line = browse.episode_of(site.library, line_id)[1][line_id % LINES_PER_EPISODE]
    right = laughed == line["laughed"]
    caption = f"{'Right' if right else 'Wrong'}: {won + right} of {played + 1} so far"
    yours = markup.verdict("", "You", "A laugh" if laughed else "No laugh", caption)
    again = '<div class="controls"><button class="leads">Another line</button></div>'
    shown = _round(site, line_id, "ui/learn/guess", (played + 1, won + right), again)
    return f'{shown}<div class="verdicts">{yours}</div>{row.verdicts(site, line_id)}'


def _round(site: Site, line_id: int, action: str, tally: tuple[int, int], controls: str) -> str:
    episode, lines, _ = browse.episode_of(site.library, line_id)
    place = line_id % LINES_PER_EPISODE
    fields = {"line_id": line_id, "played": tally[0], "won": tally[1]}
    hidden = "".join(f'<input type="hidden" name="{k}" value="{v}">' for k, v in fields.items())
    shown = row.dialogue(lines[max(0, place - CONTEXT_LINES) : place + 1], line_id, labels=False)
    return f"""<p class="scope">From {escape(episode["series"])}</p>{shown}
<form action="{action}" method="post" data-into="#guess">{hidden}{controls}</form>"""
