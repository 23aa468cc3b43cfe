import pytest

from funny.core.credit import credit_audience, credit_lines
from funny.core.records import Analysis, Applause, Laugh, Line, Moment, Shares


def credited(lines, start, end, **options):
    return credit_lines(lines, [line.end for line in lines], [Laugh(start, end, 1)], **options)


@pytest.mark.parametrize(
    ("laugh", "seconds", "at_ends"),
    [
        ((4, 6), [0, 2], [0, 0]),  # in mid-sentence, though nearer the end of the line before
        ((9, 10), [0, 1], [0, 0]),  # in mid-sentence, near its end
        ((2.5, 4.5), [2, 0], [2, 0]),  # a late answer to the line before
        ((11, 13), [0, 2], [0, 2]),  # over the last words
    ],
)
def test_a_laugh_in_mid_sentence_goes_to_that_sentence(laugh, seconds, at_ends):
    lines = [Line(0, 2, "First."), Line(2.2, 12, "Just pick one.")]
    assert credited(lines, *laugh) == seconds
    assert credited(lines, *laugh, ends_only=True) == at_ends


@pytest.mark.parametrize(
    ("before", "after", "seconds"),
    [
        ("It was my dog.", Line(2.2, 3, "You know?"), [2, 0]),
        ("It was my dog.", Line(2.2, 3, "So, yeah."), [2, 0]),
        ("It was my dog.", Line(2.2, 3, "You know him."), [0, 2]),
        ("It was my dog.", Line(2.2, 3, "Okay.", "Ben"), [0, 2]),
        ("Was it my dog?", Line(2.2, 3, "Yeah."), [0, 2]),
        ("It was my dog.", Line(2.2, 3, "", unclear=True), [0, 2]),
    ],
)
def test_only_a_filler_leaves_its_laugh_to_the_punchline(before, after, seconds):
    assert credited([Line(0, 2, before), after], 3, 5) == seconds


def test_applause_is_credited_apart_and_a_silent_audience_reads_zero():
    def heard(**fields):
        moment = Moment(0, 2, "Hello.", None, True, 2, 0.5, 1, Shares(0, 0, 1))
        (moment,) = credit_audience(Analysis("a", 9, moments=(moment,), **fields)).moments
        return moment.heard_laugh_seconds, moment.heard_applause_seconds

    assert heard() == (None, None)
    assert heard(audience=True) == (0, 0)
    assert heard(applause=(Applause(2.5, 6.5),)) == (0, 4)
