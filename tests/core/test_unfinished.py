from funny.core import summary, unfinished
from funny.core.records import Analysis


def test_an_analysis_that_was_stopped_does_not_say_that_nobody_laughed():
    stopped = unfinished.marked(Analysis("a", 60, audience=True))
    assert summary.audience(stopped) == "No laugh was heard before the analysis stopped."
