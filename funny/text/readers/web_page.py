"""A web page to plain rows, with one for each paragraph or break.

Python's and lxml's parsers both take quadratic time on runs of open tags, so this only splits.
"""

import html
import re

BREAKS = {"br", "tr", "li", "dt", "dd"}
BLOCKS = {"p", "div", "hr", "h1", "h2", "h3", "h4", "pre", "blockquote", "table", "center"}
UNSEEN = {"script", "style", "title"}

_PAGE = re.compile(r"<(?:html|body|p|br|div|pre|tr)(?:/|\s[^<>]*+)?>", re.IGNORECASE)
COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->|<[!?][^<>]*+>", re.DOTALL)
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)(?:[\s/][^<>]*+)?>")


def matches(text: str) -> bool:
    """A joke may mention one tag, but does not close it."""
    return bool(_PAGE.search(text)) and ("</" in text or len(_PAGE.findall(text)) > 1)


def plain_text(page: str) -> str:
    first, *rest = _TAG.split(COMMENT.sub("", page))
    parts, inside = [re.sub(r"\s+", " ", first)], set[str]()
    for closes, tag, text in zip(rest[::3], map(str.lower, rest[1::3]), rest[2::3], strict=True):
        if closes:
            inside.discard(tag)
        elif tag in UNSEEN or tag == "pre":
            inside.add(tag)
        if tag in BLOCKS:
            parts.append("\n\n")
        elif tag in BREAKS and not closes:
            parts.append("\n")
        elif tag in ("td", "th"):
            parts.append(" ")
        if inside.isdisjoint(UNSEEN):
            parts.append(text if inside else re.sub(r"\s+", " ", text))
    # Python refuses to convert a number of thousands of digits.
    return html.unescape(re.sub(r"&(?=#\d{10})", "&amp;", "".join(parts)))
