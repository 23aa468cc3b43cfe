"""What goes into the pipeline and what comes out. Times are seconds from the clip's start."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

if TYPE_CHECKING:
    from numpy import ndarray

MODALITIES = ("audio", "vision", "text")
FORMAT_VERSION = 1  # of an Analysis as JSON
CURVE_RATE = 10  # points of the laughter curve per second
HEARD_FIELDS = ("file", "duration", "notes", "laughs", "applause", "laughter_curve")
PASTED = "The pasted text"  # its name in messages and results

LinesFrom = Literal["transcript", "subtitles", "script"]
Stage = Literal["decoding", "laughter", "speech", "scoring", "preview", "llm", "done"]
type MomentTokens = tuple[ndarray | None, ...]  # the encoders' outputs, in the order of MODALITIES


@dataclass(frozen=True)
class Request:
    """What to analyse. Tracks count from 1; subtitle track 0 means "transcribe instead"."""

    file: Path
    subtitles: Path | None = None
    script: Path | None = None
    precise: bool = False
    audio_track: int | None = None
    subtitle_track: int | None = None
    text: str | None = None  # in place of the file's content; `file` is then only a name
    script_text: str | None = None  # in place of `script`
    language: str | None = None  # a code such as "en"; None lets Whisper tell
    whisper: str | None = None  # the size of the model that transcribes; None is the default
    audience: bool = False  # the user says that there was one, even if it never laughs

    @classmethod
    def of_text(cls, text: str, **others: Any) -> Self:
        """Pasted text of any kind: a joke, a script, a transcript or subtitles."""
        return cls(Path(PASTED), text=text, **others)


@dataclass(frozen=True)
class Word:
    """One spoken word, with the punctuation that belongs to it."""

    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Line:
    """One speaker's words. A stretch without speech is a line with no text."""

    start: float
    end: float
    text: str
    speaker: str | None = None
    words: tuple[Word, ...] = ()  # where there is a recording to time them in
    unclear: bool = False  # speech that could not be made out; it has no text


@dataclass(frozen=True)
class Laugh:
    """Audience laughter that the detector heard."""

    start: float
    end: float
    confidence: float


@dataclass(frozen=True)
class Applause:
    """Clapping that the detector heard."""

    start: float
    end: float


@dataclass(frozen=True)
class Shares:
    """The fusion model's attention per modality. They sum to 1; an absent one has exactly 0."""

    audio: float
    vision: float
    text: float


@dataclass(frozen=True)
class Contributions:
    """Shapley values: how far each modality moves the score from the checkpoint's threshold."""

    audio: float = 0
    vision: float = 0
    text: float = 0


@dataclass(frozen=True)
class Moment:
    """A line with the model's prediction and, once credited, the audience's answer."""

    start: float
    end: float
    text: str
    speaker: str | None
    speech: bool  # False for a stretch without speech, whose score no labels check
    window_end: float  # the model saw and heard nothing after this time
    score: float
    expected_laugh_seconds: float
    shares: Shares
    contributions: Contributions = Contributions()
    frame_times: tuple[int, ...] = ()  # the seconds whose frames the model saw
    heard_laugh_seconds: float | None = None  # None when the clip has no audience
    llm_score: float | None = None  # None until the LLM is asked, and where it gave no answer
    heard_applause_seconds: float | None = None  # None when the clip has no audience
    words: tuple[Word, ...] = ()  # empty without a recording
    unclear: bool = False  # speech that could not be made out: no text, and `speech` is False


@dataclass(frozen=True)
class Analysis:
    """Everything found in one file."""

    file: str
    duration: float
    notes: tuple[str, ...] = ()
    laughs: tuple[Laugh, ...] = ()
    moments: tuple[Moment, ...] = ()
    laughter_curve: tuple[float, ...] = ()
    lines_from: LinesFrom | None = None
    checkpoint: str | None = None  # a digest of the fusion model
    threshold: float = 0.5  # a score above it is higher than that of a usual line
    llm: str | None = None  # the name and size of the LLM, once it is asked
    llm_threshold: float = 0.5  # above it, the LLM calls a line funny
    applause: tuple[Applause, ...] = ()
    audience: bool = False  # the user says that there was one
    recording: str | None = None  # a digest of the file that was analysed

    @property
    def has_audience(self) -> bool:
        return self.audience or bool(self.laughs or self.applause)

    def to_dict(self, *, laughs_only: bool = False) -> dict[str, Any]:
        """The JSON form that the command line and the HTTP API give."""
        from funny.core.set_report import summary_of  # It needs NumPy, which is slow to import.

        fields = asdict(self)
        if laughs_only:
            return {name: fields[name] for name in HEARD_FIELDS}
        return fields | {"summary": asdict(summary_of(self)), "format_version": FORMAT_VERSION}


@dataclass(frozen=True)
class Original:
    """A user's video that is slow to convert, so that its preview shows one frame a second."""

    file: Path
    audio_track: int | None
    suits_browsers: bool  # One that knows its codec may play the user's own copy.


@dataclass(frozen=True)
class Clip:
    """An analysis, with what it takes to play it and to score its moments again."""

    analysis: Analysis
    tokens: tuple[MomentTokens, ...] = ()  # one for each moment, or none at all
    preview: Path | None = None
    unscored: tuple[Line, ...] = ()  # lines that are found, but wait for the model
    original: Original | None = None  # only if the preview has stills in place of its video


@dataclass(frozen=True)
class Progress:
    """The clip so far."""

    stage: Stage
    fraction: float  # of this stage
    clip: Clip
