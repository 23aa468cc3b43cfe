"""Separate the words that were said from what transcribers write around them."""

import re
from collections.abc import Sequence

_MARKUP = re.compile(r"</?(?:[ibu]|font)\b[^<>]*>", re.IGNORECASE)
_CAPTION = r"(?:\([^()]*\)|\[[^\[\]]*\]|\*\s?(?i:laugh|chuckl|applau|cheer)[^*]*\*)"
# The dashes around a caption would give the laugh away as surely as the caption.
_CAPTION_AND_DASHES = re.compile(rf"(?:(?:--?|[–—]) ?)?{_CAPTION}(?: ?(?:--|[–—]|-(?!\w)))?")
_BARE_CAPTION = re.compile(r"(?:AUDIENCE |CROWD )?(?:LAUGHTER|LAUGHS|LAUGHING|APPLAUSE)\b\.?")
_NAME = r"[^\W\d_][\w.'’&-]*"
_SPEAKER = re.compile(rf"({_NAME}(?: (?:{_NAME}|#?\d+|&)){{0,2}}) ?:(?!//|\d) ?(.*)")


def spoken_text(text: str) -> str:
    """`text` on one line, without markup, sound captions and stage directions; "" if no words."""
    text = " ".join(_MARKUP.sub("", text).split())
    text = _BARE_CAPTION.sub(" ", _CAPTION_AND_DASHES.sub(" ", text))
    text = " ".join(re.sub("[♪♫]", " ", text).split())
    text = re.sub(r" ([,.?!:])(?![.\w])", r"\1", text)
    return text if any(character.isalnum() for character in text) else ""


def split_speaker(text: str, *, capitals_only: bool) -> tuple[str | None, str]:
    """Split "NAME: words". With `capitals_only`, "Rule one: never" is left whole."""
    match = _SPEAKER.fullmatch(text)
    if not match:
        return None, text
    name, words = match.groups()
    is_name = name.isupper() or (not capitals_only and (name.istitle() or " " not in name))
    return (display_name(name), words) if is_name else (None, text)


def without_tags(text: str) -> str:
    """A subtitle's words without its captions, its dash and its speaker's name."""
    return split_speaker(spoken_text(text).lstrip("- "), capitals_only=True)[1]


def names_speakers(rows: Sequence[str]) -> bool:
    """Whether so many rows look tagged that "Monica:" is a name even without capitals."""
    tagged = sum(split_speaker(row, capitals_only=False)[0] is not None for row in rows)
    return tagged >= 0.3 * len(rows)


def display_name(name: str) -> str:
    """One spelling for MONICA, monica and Monica; McCoy stays as it is."""
    name = " ".join(name.split())
    return name.title() if name.isupper() or name.islower() else name


def plain_words(text: str) -> list[str]:
    """Lower-case words without punctuation, for comparing two writings of the same speech."""
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text.casefold()))
