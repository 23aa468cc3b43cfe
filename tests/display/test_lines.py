from dataclasses import replace

from funny.core.records import Contributions, Shares
from funny.display import lines, timeline
from funny.display.rendering import render
from tests.web.scripted import night

SILENT = replace(night().moments[0], text="", speech=False, score=0.32, shares=Shares(0.5, 0.5, 0))


def listed(moment):
    return render("analyse/parts/lines.html", analysis=night(moments=(moment,)))


def test_each_laugh_and_burst_of_applause_points_to_the_line_that_earned_it():
    assert lines.laughs_with_lines(night()) == [(7.2, 11, 1), (17.2, 19, 3), (34.2, 37, 5)]


def test_views_that_need_an_audience_are_left_out_without_one():
    names = [view.name for view in lines.views(night(laughs=(), applause=()))]
    assert names == ["order", "scores", "llm", "senses"]


def test_unclear_speech_says_so_until_its_words_are_typed():
    unclear = replace(night().moments[0], text="", speech=False, unclear=True)
    assert "not made out" in listed(unclear)
    assert "not made out" not in listed(replace(unclear, text="Hello.", speech=True))


def test_the_set_report_lists_no_gap_of_zero_seconds():
    analysis = night(laughs=((7.2, 11), (34.2, 37.8)), applause=())
    html = render("analyse/parts/overview.html", analysis=analysis, finished=True, notes=[])
    assert "<b>23 s</b> from" in html and "<b>0 s</b>" not in html


def test_a_wordless_score_that_nothing_moved_is_not_shown_as_a_prediction():
    analysis = night(moments=(SILENT,))
    assert "32%" not in listed(SILENT)
    card = render("analyse/moment.html", moment=SILENT, frames=[])
    assert "no prediction" in card and "chance of a laugh" not in card
    assert "the sound and picture had none" in card
    assert "unchecked" not in timeline.legend(analysis)
    assert not any(0.32 in trace["y"] for trace in timeline.figure(analysis)["data"])
    assert "words alone" in lines.views(analysis)[-1].caption


def test_a_wordless_score_that_the_picture_moved_is_shown():
    moved = replace(SILENT, contributions=Contributions(vision=0.01))
    analysis = night(moments=(moved,))
    assert "32%" in listed(moved) and "unchecked" in timeline.legend(analysis)
    card = render("analyse/moment.html", moment=moved, frames=[])
    assert "chance of a laugh" in card and "had none" not in card
    assert "by 2 points" in lines.views(analysis)[-1].caption
