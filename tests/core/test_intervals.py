from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from funny.core import credit, intervals
from funny.core.records import Laugh
from funny.training import metrics

spans = st.lists(st.tuples(st.integers(0, 90), st.integers(1, 10)).map(lambda s: (s[0], sum(s))))


def mask(found):
    return intervals.to_mask(found, 1, 100)


@given(spans)
def test_joining_covers_the_same_time_with_gaps_between(found):
    joined = intervals.join(found)
    assert (mask(joined) == mask(found)).all()
    assert all(a[1] < b[0] for a, b in pairwise(joined))
    assert intervals.from_mask(mask(found), 1) == joined


@given(spans, st.integers(0, 50), st.integers(0, 50))
def test_within_and_outside_split_a_range(found, start, length):
    joined, end = intervals.join(found), start + length
    inside, outside = (mask(f(joined, start, end)) for f in (intervals.within, intervals.outside))
    assert (inside == mask(found) & mask([(start, end)])).all()
    assert (inside ^ outside == mask([(start, end)])).all()


@given(spans, st.lists(st.integers(0, 110)))
def test_a_laugh_goes_to_the_nearest_line_end_within_three_seconds(lines, starts):
    laughs = [Laugh(start, start + 1, 1) for start in starts]
    for start, owner in zip(starts, credit.owners(lines, laughs), strict=True):
        nearest = min((abs(end - start) for first, end in lines if first < start), default=99)
        assert owner is None if nearest > 3 else abs(lines[owner][1] - start) == nearest


def test_a_silent_stretch_gets_only_what_no_line_claims():
    lines, laughs = [(0, 2), (2, 4.8), (10, 15)], [Laugh(4.8, 5.8, 1), Laugh(15, 17, 1)]
    assert credit.credited_seconds(lines, laughs, [True, False, False]) == [1, 0, 2]


def test_the_measures_agree_with_worked_examples():
    found, true = [(0, 2), (2.5, 3), (10, 11)], [(1, 3)]
    assert metrics.time_counts(found, true).tolist() == [150, 350, 200]
    assert metrics.f1(metrics.event_counts(found, true)) == 0.5
    labels, scores = np.array([True, False, True, False]), np.array([0.9, 0.8, 0.2, 0.1])
    assert metrics.auc(labels, scores, np.zeros(4)) == 0.75
    assert metrics.auc(labels, scores, np.array([0, 0, 1, 1])) == 1
    assert round(metrics.calibration_error(labels, scores), 2) == 0.45
