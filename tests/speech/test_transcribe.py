import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from funny.core import intervals
from funny.core.records import Word
from funny.laughter.heard import Heard
from funny.media.decoded_files import SAMPLE_RATE
from funny.speech import chunks
from funny.speech.transcribe import Transcriber

SPEECH = tuple((4.0 * n + 1, 4.0 * n + 4) for n in range(6))


def sound(spans):
    """Silence, but for a voice in the spans whose level tells the second."""

    def read(start, end):
        time = np.arange(round(start * SAMPLE_RATE), round(end * SAMPLE_RATE)) / SAMPLE_RATE
        voiced = sum((time >= a) & (time < b) for a, b in spans)
        return (voiced * (100 + np.floor(time)) / 1000).astype(np.float32)

    return read


class Scripted:
    """Stands in for Whisper. It hears one word a second, which `spoil` may then change."""

    def __init__(self, spoil=lambda words: words):
        self.spoil, self.sounds = spoil, 0

    def words(self, sounds, language, strict):
        self.sounds += len(sounds)
        return [self.spoil(self.hear(one)) for one in sounds], language or "en"

    def hear(self, samples):
        seconds = (samples * 1000).round().astype(int) - 100
        return [
            Word(*intervals.from_mask(seconds == second, SAMPLE_RATE)[0], f" w{second}")
            for second in np.unique(seconds[seconds >= 0])
        ]


def transcribed(whisper, laughter=()):
    heard, read = Heard(speech=SPEECH, laughter=laughter), sound(SPEECH)
    batch = chunks.next_chunks(chunks.stretches(heard, read))
    return Transcriber(whisper, read, heard).words(batch)


def all_words():
    return [f" w{second}" for a, b in SPEECH for second in range(int(a), int(b))]


def without(*seconds):
    return lambda words: [word for word in words if int(word.text[2:]) not in seconds]


def test_a_chunk_that_is_heard_well_is_heard_once():
    whisper = Scripted()
    words = transcribed(whisper)
    assert [word.text for word in words] == all_words() and whisper.sounds == 1
    assert [round(word.start) for word in words] == [int(text[2:]) for text in all_words()]


def test_what_whisper_spoils_is_heard_again_in_smaller_pieces():
    def loop(words):
        return [Word(word.start, word.end, " right") for word in words]

    for spoil in (loop, lambda _: [], lambda words: words[:4], without(9, 10, 11)):
        whisper = Scripted(lambda words, spoil=spoil: spoil(words) if len(words) > 9 else words)
        assert [word.text for word in transcribed(whisper)] == all_words()


def test_speech_that_is_never_made_out_is_a_word_without_text():
    words = transcribed(Scripted(without(9, 10, 11)))
    assert [word for word in words if not word.text] == [Word(9, 12, "")]
    assert len(words) == len(all_words()) - 2
    assert transcribed(Scripted(lambda _: [])) == [Word(1, 24, "")]


def test_voices_in_a_laugh_are_not_unclear_speech():
    assert all(word.text for word in transcribed(Scripted(without(9, 10, 11)), ((9, 12),)))


def test_a_phrase_that_is_really_repeated_is_kept():
    def chant(words):
        return [Word(w.start, w.end, text) for w in words for text in (" four", " more")]

    assert len(transcribed(Scripted(chant))) == 2 * len(all_words())


def test_a_song_is_heard_whole_but_pauses_and_laughs_are_not():
    parts, song = ((1, 3), (6, 8)), sound([(1, 8)])
    assert chunks.stretches(Heard(speech=parts), song) == [(1, 8)]
    assert chunks.stretches(Heard(speech=parts), sound(parts)) == list(parts)
    assert chunks.stretches(Heard(speech=parts, laughter=((3, 6),)), song) == list(parts)


def test_a_song_keeps_its_last_long_notes():
    heard = Heard(speech=((1, 3), (6, 8), (11, 13)))
    assert chunks.stretches(heard, sound([(1, 19)])) == [(1, 19)]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 25), min_size=4, max_size=8, unique=True))
def test_the_halves_of_a_chunk_hold_all_of_it(edges):
    edges.sort()
    chunk = list(zip(edges[::2], edges[1::2], strict=False))
    first, second = chunks.halves(chunk, sound(chunk))
    assert first and second and intervals.join([*first, *second]) == chunk
