"""The guessing game on the Learn tab. The form carries the tally, so the server keeps nothing."""

import random
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from funny.display.rendering import render
from funny.library import browse, clips
from funny.library.filters import Whole
from funny.library.reader import Library
from funny.web.site import Site
from funny.web.tabs import row

MAX_ROUNDS = 200

router = APIRouter(prefix="/learn", default_response_class=HTMLResponse)


class Tally(BaseModel):
    """The ids of the lines so far, in order, and of those that were guessed right."""

    played: list[Whole] = Field(default=[], max_length=MAX_ROUNDS)
    won: list[Whole] = Field(default=[], max_length=MAX_ROUNDS)


class Guess(Tally):
    line_id: Whole
    laughed: bool


@router.get("/guess")
def first_question(site: Site) -> str:
    return question(site, Tally())


@router.post("/guess")
def question(site: Site, tally: Annotated[Tally, Form()]) -> str:
    if (line_id := _next_line(site.library, tally.played)) is None:
        return render("learn/no_question.html", tally=tally)
    return _round("learn/question.html", browse.episode_of(site.library, line_id), tally)


@router.post("/answer")
def answer(site: Site, guess: Annotated[Guess, Form()]) -> str:
    opened = browse.episode_of(site.library, guess.line_id)
    right = guess.laughed == opened.line["laughed"]
    if guess.line_id not in guess.played:
        guess.played.append(guess.line_id)
        if right:
            guess.won.append(guess.line_id)
    verdicts = row.verdicts(site, guess.line_id)
    return _round("learn/answer.html", opened, guess, right=right, verdicts=verdicts)


def _next_line(library: Library, played: list[int]) -> int | None:
    """The seed decides whether the line got a laugh. When one kind runs out, the other goes on."""
    if len(played) >= MAX_ROUNDS:
        return None
    seed = random.getrandbits(30)
    return browse.quiz_line(library, seed, played) or browse.quiz_line(library, seed + 1, played)


def _round(template: str, opened: browse.OpenedLine, tally: Tally, **values: object) -> str:
    playback = clips.playback(opened.line) if opened.line["has_media"] else None
    return render(template, opened=opened, playback=playback, tally=tally, **values)
