import pytest

from funny.text.reading import LeftOut
from funny.text.speech import speech_in

CAPTIONS = [
    "(Laughter)",
    "(Laughter.)",
    "-- (laughter) --",
    "[LAUGHS]",
    "(laughter and applause)",
    "(the audience laughs for a while)",
    "(laughs nervously)",
    "(you can hear the audience laughing for a good long while here)",
    "(big laugh)",
    "(laugh track)",
    "(Cheers and applause)",
    "(long pause)",
    "*laughs*",
    "**chuckles**",
    "<laughter>",
    "{applause}",
    "（Laughter）",
    "LAUGHTER",
]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("caption", CAPTIONS)
def test_a_caption_goes_to_the_notes_and_not_to_the_model(caption, directed):
    left_out = LeftOut()
    assert speech_in(f"So I left {caption} again", left_out, directed=directed) == "So I left again"
    assert caption.strip("- ") in left_out.notes()[0]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "He has a boat (a small one) now.",
        "It is fine. (I was laughing at the time.)",
        "Nice hat. (Not really.)",
        "He cooks (allegedly) at home.",
        "We won (well, nearly).",
        "My aunt (who hates cats) called.",
        "A ROUND OF APPLAUSE!",
        "STOP LAUGHING",
        "So sad :( but then :) fine",
    ],
)
def test_an_aside_is_speech(text, directed):
    assert speech_in(text, LeftOut(), directed=directed) == text


def test_a_caption_inside_an_aside_or_left_open_still_goes():
    text = "A boat (a small (laughter) one). Yes. (Laughter"
    assert speech_in(text, LeftOut(), directed=False) == "A boat (a small one). Yes."


def test_stage_directions_go_only_from_scripts():
    text = "(We see a door) Hello (waving) there. (Tom mouths “I know”)"
    assert speech_in(text, LeftOut(), directed=True) == "Hello there."
    assert speech_in(text, LeftOut(), directed=False) == text
