"""Each sentence of the tour, against the numbers that it is about."""

from dataclasses import astuple, replace
from itertools import permutations

import pytest

from funny.core.records import MODALITIES, Clip, Contributions
from funny.web import tour
from tests.web.scripted import night
from tests.web.sketches import sketch_sources


def source(analysis, credit=""):
    return tour.Source("slug", "Title", "video", Clip(analysis), credit)


def changed(analysis, index, **fields):
    moments = list(analysis.moments)
    moments[index] = replace(moments[index], **fields)
    return replace(analysis, moments=tuple(moments))


def test_the_biggest_laugh_and_the_worst_miss_are_those_of_the_numbers():
    biggest, failure = tour.steps([source(night())])
    assert (biggest.pick.index, failure.pick.index) == (1, 3)
    assert "3.8 s of laughter here, the most after any line in the sketches" in biggest.lesson
    assert "gave 80%: more than it gave 5 of the other 5 lines" in biggest.lesson
    assert failure.lesson.startswith("The audience laughs, yet the model gave 10%")
    _, failure = tour.steps([source(changed(night(), 3, score=0.9))])
    assert failure.lesson.startswith("Nobody laughs, yet the model gave 70%")


def test_a_real_recording_is_preferred_to_a_sketch_with_a_bigger_laugh():
    real = source(night(laughs=((17.2, 19),)), "A credit")
    biggest, failure = tour.steps([source(night()), real])
    assert biggest.pick.source is failure.pick.source is real
    assert "1.8 s" in biggest.lesson and "more than it gave 0 of the other 5" in biggest.lesson


@pytest.mark.parametrize(
    ("score", "vision", "claims"),
    [
        (0.3, 0.001, ["does not move the score", "30% where a usual line gets 30%. It misses"]),
        (0.6, 0.25, ["effect is +25", "60% where a usual line gets 30%. No labels check"]),
    ],
)
def test_the_joke_without_words_is_judged_by_its_score(score, vision, claims):
    silent = {"text": "", "speech": False, "contributions": Contributions(vision=vision)}
    *_, gag = tour.steps([source(changed(night(threshold=0.3), 3, score=score, **silent))])
    assert gag.pick.index == 3 and all(claim in gag.lesson for claim in claims)


@pytest.mark.models
def test_the_two_takes_differ_in_their_sound_alone(monkeypatch):
    from funny.scoring.scorer import Scorer

    given, predict = [], Scorer.predict
    monkeypatch.setattr(Scorer, "predict", lambda s, rows: given.extend(rows) or predict(s, rows))
    flat, lively = tour.delivery(sketch_sources()).takes
    (flat_sound, *flat_rest), (lively_sound, *lively_rest) = given
    assert flat.pick.moment.speaker == lively.pick.moment.speaker == "Nora"
    assert flat_sound is flat.pick.source.clip.tokens[flat.pick.index][0]
    assert (flat_sound != lively_sound).any()
    assert all(one is other for one, other in zip(flat_rest, lively_rest, strict=True))
    assert lively.scored.score == pytest.approx(lively.pick.moment.score, abs=0.002)


@pytest.mark.models
@pytest.mark.parametrize(
    ("scores", "claim"),
    [
        ((0.301, 0.304), "The model scores them alike, whatever difference you hear."),
        ((0.3, 0.31), "The lively one scores 1 point more, so the model makes little"),
        ((0.5, 0.3), "The flat one scores 20 points more."),
    ],
)
def test_what_is_said_of_the_takes_follows_their_scores(monkeypatch, scores, claim):
    from funny.scoring import explain

    moments = (replace(night().moments[0], score=score) for score in scores)
    monkeypatch.setattr(explain, "what_if", lambda *_: next(moments))
    assert claim in tour.delivery(sketch_sources()).lesson


@pytest.mark.models
def test_an_effect_is_the_mean_over_orders_and_a_switch_is_the_last_step():
    from funny.scoring import explain

    found = tour.switches(sketch_sources())
    pick, moment = found.pick, found.pick.moment

    def score(inputs):
        if not inputs:
            return pick.usual
        return explain.what_if(pick.source.clip, pick.index, moment.text, inputs).score

    assert [row.modality for row in found.rows] == list(MODALITIES)
    for row in found.rows:
        earlier = [order[: order.index(row.modality)] for order in permutations(MODALITIES)]
        added = [score((*inputs, row.modality)) - score(inputs) for inputs in earlier]
        assert row.effect == pytest.approx(sum(added) / len(added), abs=0.002)
        assert row.score_without == score(max(earlier, key=len))
        assert row.added == pytest.approx(moment.score - row.score_without, abs=0.01)
    assert sum(astuple(moment.contributions)) == pytest.approx(moment.score - pick.usual, abs=0.002)
    assert f"scores {pick.usual:.0%}, and this one {moment.score:.0%}" in found.lesson
    gap = max(abs(round(100 * row.effect) - round(100 * row.added)) for row in found.rows)
    assert (f"up to {gap} points" if gap > 1 else "within a point") in found.lesson
