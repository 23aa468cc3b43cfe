"""Tell a speaker's label, as in "Ana: Hello", from words that only look like one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from funny.text.captions import plain_words
from funny.text.speech import describes_sound

MAX_NAME_WORDS = 5
MAX_LABEL_WORDS = 7
DIALOGUE_SHARE = 0.3  # of the rows, which have a label

_PARTICLE = re.compile(r"van|von|de[rnl]?|della|d[aiou]s?|l[ae]|te[rn]|bin|ibn|al|el|y|and|&|of")
_NAME_WORD = re.compile(r"(?:(?:d['’]|al-|el-)?[^\W\d_]|#?\d)[\w.'’&/,-]*")
# Words of a sentence, which no name has.
_GRAMMAR = re.compile(
    r"im|ive|its|is|are|was|were|am|not|this|that|thats|heres|theres|what|whats|why|how|said|says"
    r"|asks|asked|replied|replies|goes|told|have|has|had|dont|cant|just|like|it|you|we|if|but"
)
# What a writer or a comedian puts before a colon.
_NUMBER = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|[a-d])"
_SIGNPOST = re.compile(
    r"(?:(?:and|but|the|my|a|one|fun|pro|true|good|bad|plot|side|quick|life|spoiler|breaking) )*"
    r"(?:(?:first|second|third|fourth|fifth|last|final)(?:ly)?|next|then|also|plus|again|now|so"
    r"|note|warning|tip|hint|moral|fact|story|news|twist|alert|update|edit|ps|pps|nb|tldr|example"
    r"|problem|thing|question|answer|result|reason|conclusion|translation|remember|listen|look"
    r"|seriously|honestly|anyway|ok|okay|well|yes|no|reminder|bonus|pros|cons|setup|punchline"
    r"|today|tonight|yesterday|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day|two|three"
    rf"|(?:rule|step|day|week|number|option|plan|lesson|part|exhibit|tip|reason|fact|joke)"
    rf"(?: number| no)?(?: {_NUMBER})?|(?:first|second|third) (?:rule|step|thing|of all)|\d+|one)"
)
_BRACKET = r"(?:\([^()]{0,200}+\)|\[[^\[\]]{0,200}+\])"
_COLON = re.compile(
    rf"({_BRACKET} ?)?(\w[^:：()\[\]!?\"“”]{{0,60}}+)({_BRACKET} ?)?"
    r"(?:：|:(?!//|\)|\((?!\w)|(?<=\d:)\d))(.*)"
)
_BRACKETED = re.compile(
    rf"({_BRACKET} ?)?(?:\[ ?([^\[\]]{{1,40}}+)\]|\( ?([^()]{{1,40}}+)\))(:| ?(?![\[(])(?=\S))(.*)"
)
_IN_A_PLAY = re.compile(r"([A-Z][A-Z ]{2,30}+)\. ([^a-z]*+[a-z].*+)")
_ROLE = re.compile(r"(?:man|woman|boy|girl|narrator|announcer|host)(?: #?\d+)?")


@dataclass(frozen=True)
class Label:
    name: str
    words: str  # the rest of the row
    remark: str = ""  # a direction or the like, in brackets beside the name


def is_name(text: str) -> bool:
    """Whether this is written as a name: Ana, DR. LEE, Ben van der Berg or Speaker 2."""
    words = text.split()
    if not 0 < len(words) <= MAX_NAME_WORDS or not any(map(str.isalpha, text)):
        return False
    capitalised = [word for word in words if not _PARTICLE.fullmatch(word)]
    return (
        bool(capitalised)
        and all(_NAME_WORD.fullmatch(word) for word in capitalised)
        and not any(word.islower() and word[0].isalpha() for word in capitalised)
        and could_be_name(text)
    )


def could_be_name(text: str) -> bool:
    """Also "ana_92" and "Woman on the train", where the layout says that a name is meant."""
    words = plain_words(text)
    return (
        0 < len(text.split()) <= MAX_LABEL_WORDS
        and any(map(str.isalpha, text))
        and not any(map(_GRAMMAR.fullmatch, words))
        and not (len(words) > 1 and words[0] == "i")
        and not _SIGNPOST.fullmatch(" ".join(words))
    )


def stands_alone(row: str) -> bool:
    """Whether a row holds a name and nothing else."""
    ends_sentence = row.endswith((".", ",", "-")) and not re.search(r"\b(?:\w|[JS][Rr])\.$", row)
    return len(row) > 1 and is_name(row) and not ends_sentence


def find_labels(rows: Sequence[str]) -> list[Label | None]:
    """The label of each row, if it has one. A doubtful one is judged by the other rows."""
    colons = [_before_colon(row) for row in rows]
    counts = Counter(label.name.casefold() for label in colons if label)
    likely = [x for x in colons if x and (is_name(x.name) or " " not in x.name)]
    cast = {label.name.casefold() for label in likely}
    regulars = sum(counts[name] > 1 for name in cast)
    many = len(likely) >= DIALOGUE_SHARE * sum(map(bool, rows))
    is_dialogue = len(cast) > 1 and (many or (regulars > 1 and len(likely) >= 0.1 * len(rows)))

    def is_speaker(label: Label) -> bool:
        recurs, opens_sentence = counts[label.name.casefold()] > 1, not label.words[:1].islower()
        if not is_name(label.name):
            one_word = " " not in label.name
            return (is_dialogue and (one_word or recurs or opens_sentence)) or (many and recurs)
        if is_dialogue or (label.name.isupper() and not label.words.isupper()):
            return True
        if label.words.isupper() and label.name.isupper():
            return recurs or " " not in label.name
        return (many and recurs) or (opens_sentence and (recurs or many))

    others = zip(colons, _in_brackets(rows), _before_full_stop(rows), strict=True)
    return [x if x and is_speaker(x) else bracketed or in_play for x, bracketed, in_play in others]


def _before_colon(row: str) -> Label | None:
    match = _COLON.fullmatch(row)
    if not match or not could_be_name(name := match[2].strip()):
        return None
    if re.search(r"[a-z]{4}\. ", name) and not is_name(name):  # the end of a sentence
        return None
    return Label(name, match[4].strip(), f"{match[1] or ''}{match[3] or ''}")


def _in_brackets(rows: Sequence[str]) -> list[Label | None]:
    """As in "[Ana] Hello". Round brackets hold directions too, so a name in them must recur."""
    matches = [_BRACKETED.fullmatch(row) for row in rows]
    counts = Counter(match[3] for match in matches if match)
    labels: list[Label | None] = []
    for match in matches:
        labels.append(None)
        if match and (match[2] or counts[match[3]] > 1):
            name = (match[2] or match[3]).strip()
            if (is_name(name) or _ROLE.fullmatch(name)) and not describes_sound(name):
                labels[-1] = Label(name, match[5].strip(), match[1] or "")
    return labels


def _before_full_stop(rows: Sequence[str]) -> list[Label | None]:
    """As printed plays have it: "ANA. Hello"."""
    matches = map(_IN_A_PLAY.fullmatch, rows)
    labels = [Label(x[1], x[2]) if x and is_name(x[1]) else None for x in matches]
    counts = Counter(label.name for label in labels if label)
    if 1 < len(counts) < counts.total() and counts.total() >= 0.15 * len(rows):
        return labels
    return [None] * len(rows)
