"""The sentences that tell a user what was missing or unreliable."""

from collections.abc import Iterator, Sequence

from funny.core.intervals import Span
from funny.core.records import Analysis, Line, Word
from funny.core.summary import clock
from funny.media.recording import Recording
from funny.speech.lining_up import Fit
from funny.text.captions import plain_words
from funny.text.matching import TimedScript
from funny.text.reading import listed

SHORT_SECONDS = 2
MAX_TIMES = 20  # in one note
# Frequent in English and rare as words of other languages. They make up a third of dialogue.
_ENGLISH = (
    "the you to and it that what of this my your have we he she they with for not is are be im its "
    "dont just know like how why there here yeah okay well but can get got out about"
)
ENGLISH = frozenset(_ENGLISH.split())

TEXT_ONLY = (
    "There is no recording, so the scores come from the words alone and no laughter is heard."
)
ESTIMATED_TIMES = "A script has no times; these are estimated from a normal speaking rate."
SCRIPT_UNUSED = "The script was not used: there is no speech in the recording to time it against."
NO_PRECISE_TIMING = "Precise timing works for English only, so it was skipped."
NO_AUDIENCE = "No audience laughter was heard, so there is nothing to compare the scores with."
NO_WORDS_IN_SUBTITLES = "The subtitles hold no spoken words, so they were not used."


def about_sound(recording: Recording) -> Iterator[str]:
    if not recording.has_audio:
        yield "The file has no audio track, so no laughter or speech could be heard."
    if recording.duration < SHORT_SECONDS:
        yield f"The clip lasts only {recording.duration:.1f} s, too short for reliable results."
    declared = recording.declared_duration
    if recording.duration < 0.97 * declared - 1:
        yield (
            f"The file seems truncated: it declares {declared:.0f} s, "
            f"but only {recording.duration:.0f} s could be decoded."
        )
    elif recording.damaged:
        yield "Parts of the file are damaged or truncated, and were skipped."


def about_result(recording: Recording, analysis: Analysis) -> Iterator[str]:
    moments = analysis.moments
    if not recording.has_video:
        yield "The file has no video, so the scores do not use the picture."
    if recording.has_audio and not analysis.has_audience:
        yield NO_AUDIENCE
    if recording.has_audio and not any(moment.speech or moment.unclear for moment in moments):
        yield "No speech was found."
    if not all(moment.speech or moment.unclear for moment in moments):
        yield "Stretches without speech are listed too, but no labels check the model on those."


def about_language(texts: Sequence[str], spoken: str | None) -> Iterator[str]:
    """`spoken` is the code of the language that Whisper heard, if it was asked."""
    unreliable = "the model learned from English only, so the scores are unreliable."
    words = [word for text in texts for word in plain_words(text)]
    foreign_letters = sum(not word.isascii() for word in words) > len(words) / 2
    if spoken not in (None, "en"):
        yield f"The speech seems not to be English (language code “{spoken}”); {unreliable}"
    elif foreign_letters or (
        len(words) >= 12 and sum(w in ENGLISH for w in words) < len(words) / 15
    ):
        yield f"The words seem to be in a language other than English; {unreliable}"


def about_late_cues(lines: Sequence[Line], duration: float) -> Iterator[str]:
    if late := sum(line.start >= duration for line in lines):
        yield (
            f"{late} of {len(lines)} subtitle lines start after the recording ends and are scored "
            "from their words alone; check that the subtitles belong to this clip."
        )


def unread_subtitles(reason: str) -> str:
    return f"The subtitles were not used. {reason}"


def unfit_subtitles(cues: Sequence[Line], *, are_sparse: bool) -> str:
    why = (
        "cover little of the speech, as a track of signs does"
        if are_sparse
        else "do not match the speech"
    )
    return (
        f"The subtitles {why}, so the recording was transcribed instead. "
        f"Left out: {listed(cue.text for cue in cues)}."
    )


def moved_subtitles(fit: Fit) -> str:
    shift = f"{abs(fit.shift):.1f} s {'earlier' if fit.shift < 0 else 'later'}"
    if fit.scale == 1:
        return f"The subtitles were out of step with the speech, and were shifted {shift}."
    return (
        f"The subtitles were made for another frame rate: their times were multiplied by "
        f"{fit.scale:.4f} and shifted {shift} to match the speech."
    )


def early_cues(cues: Sequence[Line]) -> str:
    return f"Left out as said before the recording starts: {listed(cue.text for cue in cues)}."


def uncovered_speech(spans: Sequence[Span]) -> str:
    return (
        f"The subtitles have no words for the speech from {_times(spans)}. "
        "Leave them out to have all of it transcribed."
    )


def embedded_subtitles(label: str) -> str:
    return f"The words come from the file's own subtitle track ({label})."


def about_script(timed: TimedScript, count: int) -> Iterator[str]:
    if timed.unheard:
        yield (
            f"{len(timed.unheard)} of the script's {count} lines were not heard in the recording "
            f"and are left out: {listed(line.text for line in timed.unheard)}."
        )
    if texts := [line.text for line in timed.transcribed if line.text]:
        yield f"Speech that the script lacks is given as it was transcribed: {listed(texts)}."
    if timed.unscripted:
        yield f"Left out as heard but not in the script: {listed(timed.unscripted)}."


def about_unclear_speech(words: Sequence[Word]) -> Iterator[str]:
    if spans := [(word.start, word.end) for word in words if not word.text]:
        yield (
            f"Some speech or singing could not be made out, from {_times(spans)}. It is shown "
            "without words and keeps its laughs; subtitles or a larger Whisper model may help."
        )


def _times(spans: Sequence[Span]) -> str:
    shown = ", ".join(f"{clock(start)} to {clock(end)}" for start, end in spans[:MAX_TIMES])
    return shown if len(spans) <= MAX_TIMES else f"{shown} and {len(spans) - MAX_TIMES} more places"
