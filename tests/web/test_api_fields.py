import pytest

from tests.support import SCRIPT

pytestmark = pytest.mark.models


def test_text_is_taken_in_place_of_a_file_and_only_listed_choices_are(server):
    def post(files=None, **fields):
        return server.http.post("/api/analyze", data=fields, files=files)

    assert [m["speaker"] for m in post(text=SCRIPT).json()["moments"]] == ["Ana", "Ben", "Ana"]
    assert "choose one of" in post(text=SCRIPT, whisper="someone/model").json()["error"]
    assert post(text=SCRIPT, language="klingon").status_code == 422
    assert post({"file": ("a.txt", SCRIPT)}, text=SCRIPT).status_code == 422
