import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from funny.library import search
from funny.library.writer import folded

CONNECTION = duckdb.connect()
TEXTS = st.text("ahé'’ ,.%\\(_1", max_size=12)


def finds(text, phrase, partial=False):
    sql, values = search.condition(phrase, partial)
    query = f"SELECT count(*) FROM (SELECT ? AS folded) WHERE {sql}"
    return CONNECTION.execute(query, [folded(text), *values]).fetchall() == [(1,)]


@pytest.mark.parametrize(
    ("text", "phrase", "marked"),
    [
        ("What is that?", "hat", []),
        ("Hat! That hat.", "hat", ["Hat", "hat"]),
        ("Hello, neighbour.", "hello  neighbour", ["Hello, neighbour"]),
        ("A café", "caf", []),
        ("It’s Ana's.", "it's ana", ["It’s Ana"]),
        ("100% (a+b)", "(a+b)", ["(a+b)"]),
    ],
)
def test_whole_words_are_found_and_marked(text, phrase, marked):
    assert [piece for piece, is_match in search.pieces(text, phrase) if is_match] == marked
    assert finds(text, phrase) == bool(marked)


@given(TEXTS, TEXTS.filter(str.strip), st.booleans())
def test_what_is_found_is_marked_and_no_text_is_lost(text, phrase, partial):
    text, phrase = " ".join(text.split()), phrase.strip()[:3]
    pieces = list(search.pieces(text, phrase, partial))
    assert "".join(piece for piece, _ in pieces) == text
    assert finds(text, phrase, partial) == any(is_match for _, is_match in pieces)
