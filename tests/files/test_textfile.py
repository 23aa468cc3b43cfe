import io

import pytest

from funny.files.textfile import read_stream


@pytest.mark.parametrize("text", ["Huh?!!", "No way", "It's me?!!", "Ha", "Café?", "I’m “fine”."])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_text_is_not_taken_for_another_encoding(text, encoding):
    assert read_stream(io.BytesIO(text.encode(encoding)), "a") == f"{text}\n"


def test_doubled_returns_end_one_row():
    assert read_stream(io.BytesIO(b"a\r\r\nb\r\r\n\r\r\nc"), "a") == "a\nb\n\nc\n"
