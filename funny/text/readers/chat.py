"""Chats from WhatsApp, Slack, Discord, Telegram, Teams, Zoom and IRC.

Their stamps tell the time of day, not when in a recording a thing was said, so they are not used.
"""

import re
from collections import Counter
from collections.abc import Iterator

from funny.text.labels import could_be_name
from funny.text.readers.stamps import PREPOSITION
from funny.text.reading import LeftOut, Unspoken
from funny.text.turns import Turn

MIN_SHARE = 0.1  # of the rows, which open a message

_CLOCK = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?"
_HALF = r" ?[AaPp]\.? ?[Mm]\.?"
_MONTH = r"[A-Z][a-z]{2,8}\.?"
_DAY = (
    r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\.?|[Tt]oday|[Yy]esterday|[A-Z][a-z]{2,5}day"
    rf"|\d{{1,2}}[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d{{1,2}}(?:st|nd|rd|th)?(?:, \d{{4}})?)"
)
_DATED = rf"(?:{_DAY},? (?:at )?{_CLOCK}(?:{_HALF})?|{_CLOCK}(?:{_HALF})?, {_DAY})"
_WHEN = rf"(?:{_DATED}|{_CLOCK}{_HALF})"
_NAME, _WORDS = r"(?:~ )?(?P<name>[^:]{1,50}?)", r"(?P<words>.*)"
_MESSAGES = [
    re.compile(form)
    for form in (
        rf"(?:{_DAY} )?{_CLOCK} From {_NAME}(?: [Tt]o [^:]{{1,70}})? ?: ?{_WORDS}",
        rf"(?:{_DATED} [-–]|\[{_WHEN}\]) {_NAME}:(?: |$){_WORDS}",
        rf"{_WHEN}(?: [-–])? {_NAME}: {_WORDS}",
        rf"(?:\[?(?:{_WHEN}|{_CLOCK})\]? )?<[@+]?(?P<name>[\w|^-]{{2,30}})> {_WORDS}",
        rf"(?P<alone>){_NAME},? [\[(]{_WHEN}[\])]:? ?{_WORDS}",
        rf"(?P<alone>){_NAME} [—–] (?:{_DATED}|{_CLOCK}{_HALF})",
        rf"(?P<alone>){_NAME}(?: APP| BOT)? {_WHEN}",
        rf"(?P<alone>)\[{_WHEN}\] {_NAME}",
    )
]
_STAMP_ALONE = re.compile(rf"(?:[—–] )?\[?(?:{_WHEN}|{_CLOCK})\]?|{_DAY}")
_SHORT_HEADER = re.compile(rf"{_NAME} — {_CLOCK}")  # Discord gives today's messages no date.
_TIME_OF_DAY = re.compile(rf"(?:[—–] )?{_WHEN}")
_NOTICE = re.compile(
    rf"(?:{_DATED} [-–]|\[{_DATED}\]) .*|<Media omitted>|<attached: [^<>]*>"
    r"|(?:image|video|audio|sticker|GIF|document) omitted|\S+ \(file attached\)"
    r"|(?:This message was|You) deleted(?: this message)?\.?|\d+ repl(?:y|ies)(?:Last reply.*)?"
    r"|Messages and calls are end-to-end encrypted.*|(?::[\w+-]+: ?\d* ?)+|Last reply .*"
)
_EDITED = re.compile(r" (?:<This message was edited>|\(edited\))$")


def matches(text: str) -> bool:
    rows = list(_rows(text))
    places = [place for place, row in enumerate(rows) if _message(row)]
    if len(places) == len(rows) and not any(
        x and x.groupdict().get("words") for x in map(_message, rows)
    ):
        return False  # a timetable
    if len(places) == 1:
        return places == [0] and bool(re.search(_DATED, rows[0][:100]))
    return bool(places) and (places[0] <= 2 or len(places) >= MIN_SHARE * len(rows))


def read(text: str, left_out: LeftOut) -> list[Turn]:
    """One app writes every message alike, so a row in another app's form is part of a message."""
    rows = list(_rows(text))
    messages = [_message(row) for row in rows]
    form = Counter(message.re for message in messages if message).most_common(1)[0][0]
    has_headers = "alone" in form.groupindex
    turns, speaker = [], None
    for row, message in zip(rows, messages, strict=True):
        if message and (message.re is form or (has_headers and "alone" in message.re.groupindex)):
            speaker, row = message["name"].strip(), message.groupdict().get("words") or ""
        elif has_headers and (short := _SHORT_HEADER.fullmatch(row)):
            speaker, row = short["name"], ""
        elif has_headers and _STAMP_ALONE.fullmatch(row):
            left_out.add(Unspoken.NOTICE, row)
            continue
        if edited := _EDITED.search(row):
            left_out.add(Unspoken.NOTICE, edited[0])
            row = row[: edited.start()]
        if _NOTICE.fullmatch(row):
            left_out.add(Unspoken.NOTICE, row)
        else:
            turns.append(Turn(speaker, row))
    return turns


def _rows(text: str) -> Iterator[str]:
    """Slack and Discord may put the time on the row below the name; here it joins the name."""
    held = ""
    for row in filter(None, (" ".join(row.split()) for row in text.splitlines())):
        if row in ("—", "–"):
            continue
        is_name = 0 < len(held) <= 50 and held[-1] not in ".?!" and not _message(held)
        if is_name and _TIME_OF_DAY.fullmatch(row) and _message(f"{held} {row}"):
            held = f"{held} {row}"
            continue
        if held:
            yield held
        held = row
    if held:
        yield held


def _message(row: str) -> re.Match[str] | None:
    """The sender and any words, if this row could open a message."""
    if not re.search(r"\d[:.]\d\d|^<", row[:100]):
        return None
    for form in _MESSAGES:
        match = form.fullmatch(row)
        if match and ("alone" not in form.groupindex or _is_sender(match["name"].strip())):
            return match
    return None


def _is_sender(name: str) -> bool:
    """The row "See you at 9:10 PM" is no message from "See you at"."""
    return could_be_name(name) and len(name.split()) <= 4 and not PREPOSITION.search(name)
