from dataclasses import replace

from funny.display import lines
from tests.web.scripted import night


def test_each_laugh_and_burst_of_applause_points_to_the_line_that_earned_it():
    assert lines.laughs_with_lines(night()) == [(7.2, 11, 1), (17.2, 19, 3), (34.2, 37, 5)]


def test_views_that_need_an_audience_are_left_out_without_one():
    names = [view.name for view in lines.views(night(laughs=(), applause=()))]
    assert names == ["order", "scores", "llm", "senses"]


def test_unclear_speech_says_so_until_its_words_are_typed():
    unclear = replace(night().moments[0], text="", speech=False, unclear=True)
    assert "not made out" in lines.words(unclear)
    assert lines.words(replace(unclear, text="Hello.", speech=True)) == "Hello."
