import pytest

from funny.core.errors import FunnyError
from funny.core.settings import settings


def test_gradios_variables_count_unless_ours_are_set(configure, monkeypatch):
    monkeypatch.setenv("GRADIO_SERVER_NAME", "0.0.0.0")
    monkeypatch.setenv("GRADIO_SERVER_PORT", "8001")
    configure()
    assert (settings().host, settings().port) == ("0.0.0.0", 8001)
    configure(port=8002)
    assert settings().port == 8002


def test_a_space_is_public(configure, monkeypatch):
    assert not settings().public
    monkeypatch.setenv("SPACE_ID", "me/funny")
    configure()
    assert settings().public


@pytest.mark.parametrize("variable", ["FUNNY_PORT", "GRADIO_SERVER_PORT", "FUNNY_WORKERS"])
def test_a_bad_value_names_its_variable(configure, monkeypatch, variable):
    monkeypatch.setenv(variable, "many")
    configure()
    with pytest.raises(FunnyError, match=f"^{variable}: "):
        settings()
