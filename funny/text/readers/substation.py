"""ASS and SSA subtitles, which is also the form in which a recording's own track is decoded.

pysubs2 is not used to read these: it ignores the file's Format row.
"""

import re
from collections.abc import Iterable

from funny.core.errors import BadInput
from funny.text.cues import Cue, Row, unrolled
from funny.text.readers.stamps import STAMP, seconds
from funny.text.reading import LeftOut, Unspoken

Event = tuple[float, float, str, str]  # start, end, speaker or "", text with its markup

USUAL_FIELDS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"

_DIALOGUE = re.compile(rf"^[ \t]*+Dialogue:(?:[^,\n]*+,){{0,9}}?[^\S\n]?-?{STAMP} ?,", re.MULTILINE)
_BRACES = re.compile(r"(\{[^{}]*+\})")
_DRAWING = re.compile(r"\\p(\d)")


def matches(text: str) -> bool:
    return bool(_DIALOGUE.search(text))


def read(text: str, name: str, left_out: LeftOut) -> list[Cue]:
    fields, events = USUAL_FIELDS.split(","), []
    in_events = False
    for number, row in enumerate(text.splitlines(), 1):
        kind, _, rest = row.strip().partition(":")
        if kind == "Format":
            named = "".join(rest.lower().split()).replace("actor", "name").split(",")
            if {"start", "end", "text"} <= set(named):
                fields = named
        elif kind == "Comment":
            left_out.add(Unspoken.COMMENT, rest.split(",", len(fields) - 1)[-1])
        elif kind == "Dialogue":
            cells = dict(zip(fields, rest.split(",", len(fields) - 1), strict=False))
            times = [cells.get(field, "").strip() for field in ("start", "end")]
            if "text" not in cells or not all(re.fullmatch(f"-?{STAMP}", x) for x in times):
                raise BadInput(f"{name} has a cue that cannot be read, in line {number}.")
            start, end = (0 if time[0] == "-" else seconds(time) for time in times)
            in_events = True
            events.append((start, end, cells.get("name", ""), cells["text"]))
        elif kind.lower() in ("[fonts]", "[graphics]", "[aegisub extradata]"):
            in_events = False
        elif in_events:
            left_out.add(Unspoken.COMMENT, row)
    return cues_of(events, left_out)


def cues_of(events: Iterable[Event], left_out: LeftOut) -> list[Cue]:
    cues = {}  # Styled subtitles repeat a cue on several layers.
    for start, end, name, text in events:
        rows = filter(None, map(str.strip, _plain(text, left_out).splitlines()))
        cues[Cue(start, end, tuple(Row(row, name.strip() or None) for row in rows))] = True
    return unrolled(sorted(cues, key=lambda cue: cue.start))


def _plain(text: str, left_out: LeftOut) -> str:
    parts, drawing = [], False
    for place, part in enumerate(_BRACES.split(text)):
        if place % 2 == 0:
            if not drawing:
                parts.append(part)
        elif "\\" not in part:  # Players do not show it.
            left_out.add(Unspoken.COMMENT, part)
        elif scales := _DRAWING.findall(part):
            drawing = scales[-1] != "0"
    return re.sub(r"\\[Nn]", "\n", "".join(parts)).replace(r"\h", " ")
