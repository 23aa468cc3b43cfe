from pathlib import Path
from types import SimpleNamespace

import pytest

from funny import speech
from funny.core.errors import BadInput
from funny.core.records import Request
from funny.core.settings import Settings
from funny.speech import choices


def test_a_language_is_given_by_its_code_or_its_name():
    assert [choices.language_code(x) for x in ("DE", "german", "", None)] == [
        "de",
        "de",
        None,
        None,
    ]
    assert choices.LANGUAGES["ht"] == "Haitian Creole"


@pytest.mark.parametrize("choice", [{"language": "klingon"}, {"whisper": "someone/whisper-huge"}])
def test_other_choices_are_refused(choice):
    with pytest.raises(BadInput, match="Whisper"):
        choices.check(Request(Path("a.mp4"), **choice))


@pytest.mark.models
@pytest.mark.parametrize(
    ("device", "setting", "size", "name"),
    [
        ("cpu", {}, None, "openai/whisper-base"),
        ("cuda", {}, None, "openai/whisper-large-v3-turbo"),
        ("cuda", {"whisper_model": "openai/whisper-base"}, None, "openai/whisper-base"),
        ("cpu", {"whisper_model": "mine"}, "tiny", "openai/whisper-tiny"),
    ],
)
def test_a_size_comes_before_the_setting_and_that_before_the_device(
    monkeypatch, device, setting, size, name
):
    monkeypatch.delenv("FUNNY_WHISPER_MODEL", raising=False)
    monkeypatch.setattr("funny.runtime.hardware.device", lambda: SimpleNamespace(type=device))
    monkeypatch.setattr("funny.core.settings.settings", lambda: Settings(**setting))
    assert speech.whisper_name(size) == name


@pytest.mark.models
def test_only_the_two_last_used_stay_loaded(monkeypatch):
    monkeypatch.setattr("funny.speech.whisper.Whisper", lambda name: [name])
    monkeypatch.setattr(speech, "_loaded", {})
    tiny, _, again, _ = map(speech.load_whisper, ("tiny", "base", "tiny", "small"))
    assert again is tiny and list(speech._loaded) == ["openai/whisper-tiny", "openai/whisper-small"]
