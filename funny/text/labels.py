"""Tell a speaker's label, as in "Ana: Hello", from words that only look like one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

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
    r"|dear \w+|ladies and gentlemen|breaking|psa|fyi|btw|til|tifu"
    r"|bang|boom|crash|thud|splat|wow|help|stop|oops|ouch|(?:ha ?)+|oh(?: \w+)?|no \w*[a-z]"
    r"|today|tonight|yesterday|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day|two|three"
    rf"|(?:rule|step|day|week|number|option|plan|lesson|part|exhibit|tip|reason|fact|joke)"
    rf"(?: number| no)?(?: {_NUMBER})?|(?:first|second|third) (?:rule|step|thing|of all)|\d+|one)"
)
_ALSO_A_NAME = re.compile(r"(?i)\w{3,6}day|thing|question|answer|it \w+")
_BRACKET = r"(?:\([^()]{0,200}+\)|\[[^\[\]]{0,200}+\])"
_COLON = re.compile(
    rf"({_BRACKET} ?)?(\w[^:：()\[\]!?\"“”]{{0,60}}+)({_BRACKET} ?)?"
    r"(?:：|:(?!//|\)|\((?!\w)|(?<=\d:)\d))(.*)"
)
_BRACKETED = re.compile(
    rf"({_BRACKET} ?)?(?:\[ ?([^\[\]]{{1,40}}+)\]|\( ?([^()]{{1,40}}+)\))(:| ?(?![\[(])(?=\S))(.*)"
)
_LATER_NAME = re.compile(
    rf"(?<!\bM[RrSs])(?<!\bD[Rr])(?<!\bM[Rr][Ss])[.?!…)\]”] "
    rf"((?:(?i:mrs?|ms|dr)\. )?\w[\w'’ -]{{0,30}}+)(?:{_BRACKET})?: (?=[^\sa-z])"
)
_IN_A_PLAY = re.compile(r"([A-Z][A-Z ]{1,29}[A-Z])(?:\.| [-–—]) ([^a-z]*+[a-z].*+)")
_ANNOUNCEMENT = re.compile(r"(?i)\b(?:two|three|four|five|\d) (?:kinds|types|sorts|\w+s[.:]$)")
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
    return words == ["you"] or (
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
    colons = _before_colons(rows)
    counts = Counter(label.name.casefold() for label in colons if label)
    likely = [x for x in colons if x and (is_name(x.name) or " " not in x.name)]
    if all(colons) and any(counts[label.name.casefold()] > 1 for label in likely):
        likely = [label for label in colons if label]  # "me:", "my brain:", "me:"
    cast = {label.name.casefold() for label in likely}
    regulars = sum(counts[name] > 1 for name in cast)
    many = len(likely) >= DIALOGUE_SHARE * sum(map(bool, rows))
    exchange = any(a and b and is_name(a.name) and is_name(b.name) for a, b in pairwise(colons))
    some = (regulars > 1 or exchange) and len(likely) >= 0.1 * len(rows)
    is_dialogue = len(cast) > 1 and (many or some) and (regulars or not _is_list(rows, colons))

    def is_speaker(label: Label) -> bool:
        recurs, opens_sentence = counts[label.name.casefold()] > 1, not label.words[:1].islower()
        size = len(label.name.split())
        if not is_name(label.name):
            return bool(is_dialogue and (size <= 2 or recurs or opens_sentence)) or (
                many and recurs
            )
        if label.name.isupper() and label.words.isupper():  # Capitals say nothing here.
            return recurs or size == 1 or bool(is_dialogue and regulars)
        if is_dialogue or label.name.isupper():
            return True
        return (many and recurs) or (opens_sentence and (recurs or many))

    others = zip(colons, _in_brackets(rows), _before_full_stop(rows), strict=True)
    return [x if x and is_speaker(x) else bracketed or in_play for x, bracketed, in_play in others]


def one_turn_a_row(rows: Sequence[str]) -> list[str]:
    """Splits "Ana: Hi. Ben: Hello.", as pasting can leave it.

    Where most turns have a row of their own, a name within one must speak elsewhere too.
    """
    turns = [_cut_at_names(row) for row in rows]
    counts = Counter(name for row in turns for name, _ in row if name)
    mostly_joined = 2 * sum(len(row) - 1 for row in turns) >= counts.total()
    split: list[list[str]] = []
    for row in turns:
        for place, (name, text) in enumerate(row):
            if place == 0 or mostly_joined or counts[name] > 1:
                split.append([])
            split[-1].append(text)
    return [" ".join(pieces) for pieces in split]


def _cut_at_names(row: str) -> list[tuple[str, str]]:
    """Each name that opens a sentence, with its text. Only a row that opens with one is cut."""
    if not (first := _before_colon(row)) or not is_name(first.name):
        return [("", row)]
    found = [m for m in _LATER_NAME.finditer(row, row.index(first.words)) if is_name(m[1])]
    edges = pairwise([0, *(match.start(1) for match in found), len(row)])
    names = [first.name, *(match[1] for match in found)]
    return [(name, row[a:b].strip()) for name, (a, b) in zip(names, edges, strict=True)]


def doubtful_names(labels: Sequence[Label | None]) -> list[str]:
    """Names that nothing bears out, as "Marriage:" before a one-liner, which may be speech."""
    counts = Counter(label.name for label in labels if label)
    if counts.total() > len(counts) or (len(counts) > 1 and all(labels)):
        return []
    return list(counts)


def _is_list(rows: Sequence[str], labels: Sequence[Label | None]) -> bool:
    """As in "There are two kinds of people. / Optimists: they wait. / Pessimists: they leave"."""
    announced = not labels[0] and _ANNOUNCEMENT.search(rows[0])
    return bool(announced) and all(label.words[:1].islower() for label in labels if label)


def as_row(cells: Sequence[str]) -> str:
    """A table's row as text. Scripts are often tables of a name and its words."""
    *others, words = [cell for cell in cells if cell] or [""]
    if others and could_be_name(others[-1]):
        others[-1] = others[-1].rstrip(":") + ":"
    return " ".join([*others, words])


def _before_colons(rows: Sequence[str]) -> list[Label | None]:
    """Unlikely names, such as Wednesday or IT GUY, count if they keep answering a likely one."""
    found = [_before_colon(row) for row in rows]
    likely = [label if label and could_be_name(label.name) else None for label in found]
    neighbours = zip(found, [None, *likely], [*likely[1:], None], strict=False)
    answers = Counter(x.name for x, above, below in neighbours if x and (above or below))
    names = {name for name, count in answers.items() if count > 1 and _ALSO_A_NAME.fullmatch(name)}
    return [x if x and x.name in names else sure for x, sure in zip(found, likely, strict=True)]


def _before_colon(row: str) -> Label | None:
    match = _COLON.fullmatch(row)
    if not match:
        return None
    name = match[2].strip()
    if re.search(r"[a-z]{4}\. ", name) and not is_name(name):  # the end of a sentence
        return None
    return Label(name, match[4].strip(), f"{match[1] or ''}{match[3] or ''}")


def _in_brackets(rows: Sequence[str]) -> list[Label | None]:
    """As in "[Ana] Hello". Round brackets hold directions too, so one name must recur."""
    matches = [_BRACKETED.fullmatch(row) for row in rows]
    counts = Counter(match[3] for match in matches if match)
    round_names = any(
        name and count > 1 and _is_bracketed_name(name) for name, count in counts.items()
    )
    labels: list[Label | None] = []
    for match in matches:
        labels.append(None)
        if match and (match[2] or round_names):
            name = (match[2] or match[3]).strip()
            if _is_bracketed_name(name):
                labels[-1] = Label(name, match[5].strip(), match[1] or "")
    return labels


def _is_bracketed_name(text: str) -> bool:
    return bool(is_name(text) or _ROLE.fullmatch(text)) and not describes_sound(text)


def _before_full_stop(rows: Sequence[str]) -> list[Label | None]:
    """As printed plays have it: "ANA. Hello" or "ANA - Hello"."""
    matches = map(_IN_A_PLAY.fullmatch, rows)
    labels = [Label(x[1], x[2]) if x and is_name(x[1]) else None for x in matches]
    counts = Counter(label.name for label in labels if label)
    if 1 < len(counts) < counts.total() and counts.total() >= 0.15 * len(rows):
        return labels
    return [None] * len(rows)
