import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from funny.corpora.episodes import Cue, Episode, split_of
from funny.corpora.speeches import marked_cues
from funny.training.fusion import texts
from funny.training.fusion.nonsense import shuffled

pytestmark = pytest.mark.models
words = st.lists(
    st.sampled_from(["So", "we", "left.", "Why?", "then,", "I"]), min_size=1, max_size=4
)
marked = st.lists(st.tuples(words.map(" ".join), st.booleans()), min_size=1, max_size=8)


@given(marked)
def test_a_speech_is_cut_alike_with_and_without_its_laughs(parts):
    text = " ".join(f"{said} (Laughter)" if laughed else said for said, laughed in parts)
    plain = marked_cues(" ".join(said for said, _ in parts))
    assert [cue.text for cue in marked_cues(text)] == [cue.text for cue in plain]


def test_only_a_laugh_after_its_last_word_labels_a_sentence():
    cues = marked_cues("I tried -- (laughter) -- twice. It sank. (Laughter.) Thank you.")
    assert [cue.laughed for cue in cues] == [False, True, False]


@given(marked)
def test_subtitles_are_transcribed_alike_with_and_without_their_laughs(parts):
    cues = [Cue(*part) for part in parts]
    plain = texts.as_transcribed(replace(cue, laughed=False) for cue in cues)
    assert [cue.text for cue in texts.as_transcribed(cues)] == [cue.text for cue in plain]


def test_the_episode_of_the_test_recording_is_never_trained_on():
    assert split_of("Seinfeld", 4, 11) == "test"


def test_nonsense_is_never_funny_and_never_context_for_a_real_line():
    cues = tuple(Cue(f"This is real line {n}.", True) for n in range(400))
    examples = texts.for_training([Episode("Show", "One", "train", cues)], 400, 0)
    real = [example for example in examples if example.genre != texts.NONSENSE]
    assert 250 < len(real) == sum(example.label for example in examples) < 380
    assert all(text.startswith("This is real") for example in real for text in example.earlier)
    assert shuffled("yes no", random.Random(0)) == "no yes"
