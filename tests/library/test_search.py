import duckdb
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from funny.library import search
from funny.library.word_index import Phrase, WordIndex
from funny.library.writer import folded

CONNECTION = duckdb.connect()
TEXTS = st.text("ahé'’ ,.%\\(_1", max_size=12)


def found(texts, phrase, partial=False):
    """For each text, whether it has the phrase. The rows have gaps, as after a deletion."""
    rows = range(0, 2 * len(texts), 2)
    lines = pa.table({"stored_row": rows, "folded": [folded(text) for text in texts]})
    index = WordIndex(lines.to_batches(2), rows.stop)
    sql, values = search.condition(phrase, partial)
    values = [index.bitmap(value) if isinstance(value, Phrase) else value for value in values]
    hits = CONNECTION.execute(f"SELECT stored_row FROM lines WHERE {sql}", values).fetchall()
    return [(row,) in hits for row in rows]


@pytest.mark.parametrize(
    ("text", "phrase", "marked"),
    [
        ("What is that?", "hat", []),
        ("Hat! That hat.", "hat", ["Hat", "hat"]),
        ("Hello, neighbour.", "hello  neighbour", ["Hello, neighbour"]),
        ("A café", "caf", []),
        ("It’s Ana's.", "it's ana", ["It’s Ana"]),
        ("Thank -- you", "thank you", ["Thank -- you"]),
        ("It s not", "it's", []),
        ("100% (a+b)", "(a+b)", ["(a+b)"]),
    ],
)
def test_whole_words_are_found_and_marked(text, phrase, marked):
    assert [piece for piece, is_match in search.pieces(text, phrase) if is_match] == marked
    assert found([text], phrase) == [bool(marked)]


def test_a_phrase_does_not_run_on_into_the_next_line():
    assert found(["Thank", "you.", "...", "Thank you"], "thank you") == [False, False, False, True]


@given(st.lists(TEXTS, min_size=1, max_size=5), TEXTS.filter(str.strip), st.booleans())
def test_what_is_found_is_marked_and_no_text_is_lost(texts, phrase, partial):
    texts, phrase = [" ".join(text.split()) for text in texts], phrase.strip()[:3]
    for text, is_found in zip(texts, found(texts, phrase, partial), strict=True):
        pieces = list(search.pieces(text, phrase, partial))
        assert "".join(piece for piece, _ in pieces) == text
        assert is_found == any(is_match for _, is_match in pieces)
