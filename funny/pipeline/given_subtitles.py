"""Whether a recording's subtitles are used: as they are, put in step with the speech, or not."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from funny.core import intervals
from funny.core.errors import BadInput
from funny.core.intervals import Span
from funny.core.records import Line, Request, Word
from funny.laughter.heard import Heard
from funny.pipeline import notes
from funny.speech.lining_up import Fit, can_be_compared, fit_to_speech, fit_to_words
from funny.text import inputs
from funny.text.captions import plain_words

MIN_COVERED = 0.3  # of the speech; a track of signs covers less
MIN_HEARD = 0.5  # of a cue's words; Whisper may mishear the others
SLACK_SECONDS = 1  # speech this near a cue is covered by it
UNCOVERED_SECONDS = 8  # of speech in a row without a cue, which a note then mentions
MIN_SPEECH_SECONDS = 3  # less is too little to judge subtitles by

# Transcribes a chunk near each of the times, and gives the words and their language.
Sample = Callable[[Sequence[float]], tuple[list[Word], str | None]]


def read_texts(request: Request) -> inputs.Texts:
    """A recording can be transcribed, so subtitles that cannot be read only get a note."""
    try:
        return inputs.read_texts(request)
    except BadInput as error:
        is_recording = request.text is None and not inputs.is_text(request.file)
        if not (is_recording and request.subtitles and request.subtitles.is_file()):
            raise
        # If the fault is the script's, it is raised again here.
        texts = inputs.read_texts(replace(request, subtitles=None))
        return replace(texts, notes=(notes.unread_subtitles(str(error)), *texts.notes))


def check_subtitles(
    cues: list[Line], heard: Heard, sample: Sample, *, is_chosen: bool
) -> tuple[list[Line], list[str]]:
    """The cues to use, which are none if the recording should be transcribed, and the notes.

    A track that the user has not chosen must also cover the speech.
    """
    if not cues:
        return [], [notes.NO_WORDS_IN_SUBTITLES]
    speech = intervals.total(heard.speech)
    if speech < MIN_SPEECH_SECONDS:
        return cues, []
    are_sparse = intervals.total((cue.start, cue.end) for cue in cues) < MIN_COVERED * speech
    fit = None if are_sparse and not is_chosen else _fit(cues, heard, sample, are_sparse)
    if fit is None:
        return [], [notes.unfit_subtitles(cues, are_sparse=are_sparse)]
    said = []
    if fit.moves(cues):
        said.append(notes.moved_subtitles(fit))
        if early := [cue for cue in cues if fit.time(cue.end) <= 0]:
            said.append(notes.early_cues(early))
        cues = [fit.apply(cue) for cue in cues if fit.time(cue.end) > 0]
    if uncovered := _uncovered(cues, heard):
        said.append(notes.uncovered_speech(uncovered))
    return cues, said


def _fit(cues: Sequence[Line], heard: Heard, sample: Sample, are_sparse: bool) -> Fit | None:
    """Whisper is asked only if the times alone do not show that the cues are right as they are."""
    by_times = fit_to_speech(cues, heard.speech_curve)
    if by_times.is_clear and not by_times.moves(cues):
        return by_times
    inside = [cue for cue in cues if cue.start < heard.speech[-1][1]] or cues
    words, language = sample(sorted(inside[len(inside) * n // 6].start for n in (1, 3, 5)))
    if by_words := fit_to_words(cues, heard.speech_curve, words):
        return by_words
    # The words of a translation match nothing, and those of a foreign script may not be spaced.
    if by_times.is_clear:
        return by_times
    if are_sparse:
        return Fit() if any(_is_heard(cue, words) for cue in cues) else None
    can_tell = all(can_be_compared(x.text for x in texts) for texts in (cues, words))
    return None if can_tell and language == "en" else Fit()


def _is_heard(cue: Line, words: Sequence[Word]) -> bool:
    """For a cue that may be too short to have a phrase."""
    near = (
        w.text for w in words if cue.start - SLACK_SECONDS <= w.start <= cue.end + SLACK_SECONDS
    )
    own, heard = plain_words(cue.text), set(plain_words(" ".join(near)))
    return sum(word in heard for word in own) > MIN_HEARD * len(own)


def _uncovered(cues: Sequence[Line], heard: Heard) -> list[Span]:
    covered = intervals.join((cue.start - SLACK_SECONDS, cue.end + SLACK_SECONDS) for cue in cues)
    gaps = intervals.outside(covered, 0, heard.speech[-1][1])
    passages = (intervals.within(heard.speech, *gap) for gap in gaps)
    return [(p[0][0], p[-1][1]) for p in passages if intervals.total(p) >= UNCOVERED_SECONDS]
