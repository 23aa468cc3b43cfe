"""Times as subtitles and transcripts write them."""

import re

# 1:02, 0:1:2.5 or 00:01:02,500
STAMP = r"\d{1,4}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,9})?"
# A time that follows one of these is part of a sentence.
PREPOSITION = re.compile(r"\b(?:at|by|until|till|around|before|after|from|to|about)$", re.I)


def seconds(stamp: str) -> float:
    parts = stamp.replace(",", ".").split(":")
    if len(parts) == 4:  # Some programs put a colon before the milliseconds too.
        parts[2:] = [".".join(parts[2:])]
    return round(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))), 3)
