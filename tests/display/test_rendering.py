"""The templates, without a model or a browser."""

import json
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
from jinja2 import UndefinedError

from funny.amusement.reaction import Point, Reaction
from funny.core import compare, ranking
from funny.core.records import Analysis, Clip, Contributions, Laugh, Line, Moment, Shares
from funny.display import shapes
from funny.display.rendering import address, environment, render
from funny.export import report, study_report
from funny.pipeline.drafts import Draft

HOSTILE = """'"></textarea><img src=x onerror=alert(1)> {{7*7}} ${1+1} `a` \\ &amp;"""
MOMENT = Moment(
    0,
    2,
    HOSTILE,
    HOSTILE,
    True,
    2,
    0.8,
    1.2,
    Shares(0.25, 0, 0.75),
    Contributions(-0.1, 0, 0.5),
    heard_laugh_seconds=1,
    llm_score=0.1,
)
ANALYSIS = Analysis("a.mp4", 9, (HOSTILE,), (Laugh(2, 3, 1),), (MOMENT,) * 3, llm=HOSTILE)
JOB = SimpleNamespace(
    title=HOSTILE,
    token="t",
    synthetic=False,
    error=HOSTILE,
    clip=Clip(ANALYSIS),
    address={"job": "t"},
)
RESULT = {"title": HOSTILE, "token": "t", "address": JOB.address, "finished": False, "stopped": 0}
LINE = {"line_id": 1, "text": HOSTILE, "speaker": HOSTILE, "start_seconds": None}
EPISODE = dict.fromkeys(("series", "dataset", "dataset_title", "licence"), HOSTILE)
OPENED = SimpleNamespace(episode=EPISODE, line=LINE, around=lambda *_: [LINE])
DATASET = dict.fromkeys(("title", "name", "source", "licence", "label", "labelled_by"), HOSTILE)
DATASET |= dict.fromkeys(("shown", "public", "lines", "episodes", "scored"), 1)
CASES = {
    "analyse/moment.html": {"moment": MOMENT, "frames": []},
    "analyse/parts/cast.html": {"ranked": ranking.of_clip(ANALYSIS)},
    "analyse/parts/dissent.html": {
        "analysis": ANALYSIS,
        "llm": {"fraction": None, "error": HOSTILE},
        "llm_notes": [HOSTILE],
    },
    "analyse/parts/heading.html": {"job": JOB, "is_unfinished": True},
    "analyse/parts/names.html": {"names": [HOSTILE]},
    "analyse/parts/overview.html": {"analysis": ANALYSIS, "finished": True, "notes": [HOSTILE]},
    "analyse/parts/unscored.html": {
        "clip": Clip(ANALYSIS, unscored=(Line(0, 1, HOSTILE),)),
        "finished": False,
    },
    "analyse/compare/nights.html": {"results": [RESULT]},
    "analyse/compare/table.html": {
        "comparison": compare.compare([ANALYSIS] * 2),
        "jobs": [JOB] * 2,
    },
    "analyse/start/tracks.html": {"tracks": {"audio": [HOSTILE] * 2, "subtitles": [HOSTILE]}},
    "analyse/writer/drafts.html": {"drafts": [Draft(HOSTILE, 0.5, 1)]},
    "page/shelf.html": {"results": [RESULT]},
    "analyse/parts/status.html": {"job": JOB, "cancelled": False, "finished": True},
    "analyse/parts/lines.html": {"analysis": ANALYSIS},
    "analyse/why/panel.html": {"moment": MOMENT, "index": 0, "base": "b", "modalities": ["text"]},
    "explore/datasets.html": {"datasets": [DATASET]},
    "explore/row/llm.html": {"score": None, "llm": HOSTILE},
    "explore/sql/answer.html": {"columns": [HOSTILE], "rows": [[HOSTILE], [None]], "more": False},
    "learn/question.html": {"opened": OPENED, "playback": None, "tally": {"played": [], "won": []}},
    "viewer/no_clip.html": {"job": JOB, "examples": []},
    "viewer/waiting.html": {"job": JOB},
    "viewer/tab.html": {"job": JOB},
}


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.attributes = "", set(), {}
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(attributes)

    def handle_data(self, data):
        self.text += data


def test_every_template_compiles():
    names = environment.list_templates()
    assert set(CASES) < set(names)
    for name in names:
        environment.get_template(name)


@pytest.mark.parametrize("template", CASES)
def test_hostile_text_stays_text(template):
    html = render(template, **CASES[template])
    parsed = Parsed(html)
    assert HOSTILE in parsed.text
    assert "img" not in parsed.tags and "onerror" not in parsed.attributes
    assert not set(html) & set("{}$`\\"), "Gradio would read these as its own templates"


def test_a_chart_holds_hostile_text_as_data():
    parsed = Parsed(render("analyse/parts/timeline.html", analysis=ANALYSIS))
    assert "img" not in parsed.tags
    traces = json.loads(parsed.attributes["data-figure"])["data"]
    assert "&lt;img" in traces[0]["hovertext"][0] and "<img" not in traces[0]["hovertext"][0]


def test_the_report_is_one_file():
    parsed = Parsed(report.to_html(Clip(ANALYSIS)))
    assert HOSTILE in parsed.text and "disagree on 3 of 3" in parsed.text
    assert "Laughs6.7a minute" in parsed.text and "First laugh0:02" in parsed.text
    assert not {"src", "href"} & set(parsed.attributes)


def test_a_missing_value_is_an_error():
    with pytest.raises(UndefinedError):
        render("explore/row/llm.html", score=0.5)


def test_a_part_with_nothing_to_show_is_empty():
    assert render("analyse/parts/cast.html", ranked=None) == ""


def test_an_address_keeps_zero_and_drops_what_is_unset():
    assert address(a=0, b=None, c="", d=False, e=True, f="x&y") == "?a=0&e=1&f=x%26y"


def test_effects_grow_from_the_middle():
    assert [(bar.left, bar.width, bar.label) for bar in shapes.effect_bars(MOMENT)] == [
        (0.375, 0.125, "−10"),
        (0.5, 0, "–"),
        (0.5, 0.5, "+50"),
    ]


def test_the_study_report_keeps_hostile_names_as_text():
    result = SimpleNamespace(
        bin=HOSTILE,
        trials=9,
        accuracy=0.5,
        threshold=0.4,
        p=0.01,
        importances={HOSTILE: 1.0},
        confusion=[[2, 1], [0, 3]],
    )
    study = SimpleNamespace(
        bins=[result],
        carry_over=[],
        classes=["low", "high"],
        participants=3,
        verdict=HOSTILE,
        notes=[HOSTILE],
    )
    parsed = Parsed(study_report.to_html(study, HOSTILE))
    assert f"Confusion: {HOSTILE}" in parsed.text and "3 participants" in parsed.text
    assert "img" not in parsed.tags


def test_smiles_are_shown_by_moment():
    reaction = Reaction([Point(0, 0.9), Point(1, 0.1), Point(3, None)])
    values = {"analysis": ANALYSIS, "reaction": reaction, "curve": [(0, 0.9), (3, None)]}
    text = Parsed(render("viewer/reaction.html", **values)).text
    assert "Smile detector" in text and "Whole clip50%" in text and "Middle thirdNo face" in text
    assert "Last thirdNot recorded" in text and "covers 0:00 to 0:03" in text
    assert HOSTILE in text
