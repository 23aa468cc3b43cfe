"""Times as subtitles and transcripts write them."""

# 1:02, 0:1:2.5 or 00:01:02,500
STAMP = r"\d{1,4}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,9})?"


def seconds(stamp: str) -> float:
    parts = stamp.replace(",", ".").split(":")
    if len(parts) == 4:  # Some programs put a colon before the milliseconds too.
        parts[2:] = [".".join(parts[2:])]
    return round(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))), 3)
