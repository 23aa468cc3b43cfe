import pytest
from hypothesis import given
from hypothesis import strategies as st

from funny.core.records import Analysis, Applause, Laugh
from funny.core.set_report import Gap, Minute, Summary, summary_of


def heard(duration, *spans, **others):
    return Analysis("a", duration, laughs=tuple(Laugh(*span, 0.9) for span in spans), **others)


def test_the_figures_of_a_set():
    report = summary_of(heard(150, (10, 12), (58, 63), (130, 133), applause=(Applause(140, 146),)))
    assert (report.laughs_per_minute, report.laugh_seconds_per_minute) == (1.2, 4)
    assert (report.first_laugh, report.longest_gap) == (10, 67)
    assert (report.applause_breaks, report.applause_seconds) == (1, 6)
    assert report.gaps == (Gap(63, 130, 67), Gap(12, 58, 46), Gap(133, 150, 17))
    assert report.minutes == (Minute(0, 60, 2, 4), Minute(60, 120, 0, 3), Minute(120, 150, 1, 3))


def test_a_set_without_laughs_reads_zero_only_if_there_was_an_audience():
    assert summary_of(heard(90)) == Summary()
    figures = heard(90, audience=True).to_dict()["summary"]
    assert figures["laughs_per_minute"] == figures["laugh_seconds_per_minute"] == 0
    assert (figures["first_laugh"], figures["longest_gap"]) == (None, 90)


@pytest.mark.parametrize("duration", [0, -1, 1e300, float("inf"), float("nan")])
def test_an_impossible_length_gives_no_figures(duration):
    assert summary_of(heard(duration, (1, 2))) == Summary()


@given(st.lists(st.integers(0, 400), unique=True))
def test_the_minutes_add_up_to_the_set(edges):
    edges.sort()
    report = summary_of(heard(400.5, *zip(edges[::2], edges[1::2], strict=False), audience=True))
    assert sum(minute.laughs for minute in report.minutes) == report.laughs == len(edges) // 2
    assert sum(minute.laugh_seconds for minute in report.minutes) == report.laugh_seconds
