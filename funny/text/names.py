"""One name for each character, however a script or a corpus spells it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from funny.text.captions import display_name

NOBODY = {"unknown", ""}
ABBREVIATION = 4  # letters
MIN_FULL_NAME = 6
COMMONER = 10  # times as many lines, for a full name to take over its first letters
_TITLE = re.compile(r"(?i)^(mrs|mr|ms|dr)(?:\. ?| )(?=\w)|^(mrs|mr)(?=[a-z]{3})")
# Not Mrs. or Ms., since a bare surname is seldom the wife's.
_DROPPED_TITLE = re.compile(r"(?:Mr\.|Dr\.|Uncle|Aunt|Professor) (?=\S+$)")


def canonical_names(
    names: Iterable[str | None], mentioned: Iterable[str] = ()
) -> dict[str | None, str | None]:
    """Maps MNCA and MONICA to Monica. `names` has one entry a line.

    `mentioned` are the capitalised words of a script, which may spell out a name that no tag does.
    """
    counts = Counter(names)
    spellings: dict[str, Counter[str]] = {}
    for name, count in counts.items():
        if name and _key(name) not in NOBODY:
            spellings.setdefault(_key(name), Counter())[_shown(name)] += count
    # A spelling with spaces beats a commoner one without: "Uncle Leo" over "Uncleleo".
    shown = {k: max(forms, key=lambda f: (" " in f, forms[f])) for k, forms in spellings.items()}
    lines = Counter({shown[key]: forms.total() for key, forms in spellings.items()})
    words = Counter(mentioned)
    full = [name for name, _ in (lines + words).most_common() if _is_full_name(name)]
    short = [key for key in spellings if len(key) == ABBREVIATION]
    # Only a writer who drops vowels also cuts names short; elsewhere Jack is not Jackie.
    squeezed = {_squeezed(name): name for name in reversed(full)}
    if not squeezed.keys().isdisjoint(short):
        by_start = defaultdict(list)
        for name in full:
            by_start[_key(name)[:ABBREVIATION]].append(name)
        for key in short:
            meant = (
                n for n in by_start[key] if words[n] or lines[n] > COMMONER * lines[shown[key]]
            )
            shown[key] = squeezed.get(key) or next(meant, shown[key])
    return {name: shown.get(_key(name or "")) for name in counts}


def titled_twins(
    lines: Mapping[str, int], answers: Collection[tuple[str, str | None]]
) -> dict[str, str]:
    """Maps the rarer of Leo and Uncle Leo to the commoner. `lines` counts each name's.

    `answers` are the pairs of names that speak one after the other, which shows two people.
    """
    titled = defaultdict(list)
    for name in lines:
        if title := _DROPPED_TITLE.match(name):
            titled[name[title.end() :]].append(name)
    twins = {}
    for bare, (name, *others) in titled.items():
        if (
            bare in lines
            and not others
            and (bare, name) not in answers
            and (name, bare) not in answers
        ):
            rarer, commoner = sorted((bare, name), key=lambda one: lines[one])
            twins[rarer] = commoner
    return twins


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _shown(name: str) -> str:
    return display_name(_TITLE.sub(lambda title: f"{title[1] or title[2]}. ", name))


def _is_full_name(name: str) -> bool:
    return len(name) >= MIN_FULL_NAME and name.isalpha()


def _squeezed(name: str) -> str:
    key = _key(name)
    return key[0] + re.sub("[aeiou]", "", key[1:-1]) + key[-1]
