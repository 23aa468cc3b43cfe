"""What docs/lesson.md says that a class will find, against the default model."""

from dataclasses import astuple
from pathlib import Path
from statistics import mean

import pytest

from funny.core.passages import PASSAGE_LINES
from funny.core.records import MODALITIES
from funny.display.rendering import environment
from funny.library import lehrer
from funny.web import tour
from funny.web.tabs import game
from tests.web.sketches import sketch_sources

LESSON = " ".join((Path(__file__).parents[2] / "docs" / "lesson.md").read_text().split())
LINE, SHUFFLED = "That we finally have a garden view.", "Garden a that view have we finally."


def test_what_it_names_exists():
    assert any(f"Lehrer's *{track.title}*" in LESSON for track in lehrer.TRACKS)
    assert f"up to {game.MAX_ROUNDS} rounds" in LESSON
    scope = environment.get_template("macros/caveats.html").module.model_scope()
    assert f"up to {PASSAGE_LINES} lines" in scope


@pytest.mark.models
def test_the_words_decide_and_the_effects_add_up():
    sketches = sketch_sources()
    analyses = [sketch.clip.analysis for sketch in sketches]
    moments = [moment for analysis in analyses for moment in analysis.moments]
    assert "over three quarters of the attention" in LESSON
    assert mean(moment.shares.text for moment in moments) > 0.75
    for moment in moments:
        above_usual = moment.score - analyses[0].threshold
        assert sum(astuple(moment.contributions)) == pytest.approx(above_usual, abs=0.002)


@pytest.mark.models
def test_it_misses_the_joke_without_words_and_makes_little_of_delivery():
    sketches = sketch_sources()
    *_, gag = tour.steps(sketches)
    assert f'"{gag.title}"' in LESSON and "It misses the joke" in gag.lesson
    flat, lively = tour.delivery(sketches).takes
    assert "within five points" in LESSON and abs(lively.scored.score - flat.scored.score) < 0.05


@pytest.mark.models
def test_marks_and_names_change_nothing_but_the_order_of_the_words_does(shelf):
    from funny.scoring import explain

    moments = shelf.analysis.moments
    index = [moment.text for moment in moments].index(LINE)
    assert f'"{LINE}"' in LESSON and f'"{SHUFFLED}"' in LESSON

    def score(text):
        return explain.what_if(shelf, index, text, MODALITIES).score

    assert score(LINE.replace(".", "!")) == moments[index].score
    assert score(SHUFFLED) < moments[index].score / 2
    names = {n: (m.text, f"Not {m.speaker}") for n, m in enumerate(moments) if m.speaker}
    renamed = explain.corrected(shelf, names).analysis.moments
    assert [moment.score for moment in renamed] == [moment.score for moment in moments]
