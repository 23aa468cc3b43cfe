"""Separate the words that were said from what transcribers write around them in a corpus.

Every bracket is a caption here. A user's own text may hold asides, and goes through `speech`.
"""

import re

_MARKUP = re.compile(r"</?(?:[ibu]|font)\b[^<>]*>", re.IGNORECASE)
_CAPTION = r"(?:\([^()]*\)|\[[^\[\]]*\]|\*\s?(?i:laugh|chuckl|applau|cheer)[^*]*\*)"
# The dashes around a caption would give the laugh away as surely as the caption.
_CAPTION_AND_DASHES = re.compile(rf"(?:(?:--?|[–—]) ?)?{_CAPTION}(?: ?(?:--|[–—]|-(?!\w)))?")
_BARE_CAPTION = re.compile(r"(?:AUDIENCE |CROWD )?(?:LAUGHTER|LAUGHS|LAUGHING|APPLAUSE)\b\.?")
_NAME = r"[^\W\d_][\w.'’&-]*"
_SPEAKER = re.compile(rf"({_NAME}(?: (?:{_NAME}|#?\d+|&)){{0,2}}) ?:(?!//|\d) ?(.*)")

_INITIALS = re.compile(r"(?!MRS?$|MS$|DR$|ST$|[JS]R$|LT$|SGT$)[B-DF-HJ-NP-TV-XZ]{2,3}|[AEO]J")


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


def display_name(name: str) -> str:
    """One spelling for MONICA, monica and Monica; McCoy and JD stay as they are."""
    name = " ".join(name.split())
    if not name.isupper() and not name.islower():
        return name
    words = (word if _INITIALS.fullmatch(word) else word.title() for word in name.split())
    return re.sub(
        r"(?<=\w['’])S\b|(?<=\d)(?:St|Nd|Rd|Th)\b", lambda x: x[0].lower(), " ".join(words)
    )


def plain_words(text: str) -> list[str]:
    """Lower-case words without punctuation, for comparing two writings of the same speech."""
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text.casefold()))
