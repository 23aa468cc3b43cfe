"""A PDF's words, set out as typed rows with their indents. This runs in a limited child."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import pdfplumber
from pdfplumber.utils import cluster_objects

from funny.core.errors import BadInput, LimitExceeded

MAX_PAGES = 300
COLUMN = 7.2  # points, the width of a letter in a screenplay's Courier
MAX_COLUMNS = 200
_PAGE_NUMBER = re.compile(r"(?i)[-– (]*(?:page )?#(?: ?(?:of|/) ?#)?[-–. )]*")


def extract(path: Path) -> tuple[str, list[str], list[str]]:
    """The text, the page headings that were taken out of it, and notes."""
    with pdfplumber.open(path) as pdf:
        if len(pdf.pages) > MAX_PAGES:
            raise LimitExceeded(f"{path.name} has more than the limit of {MAX_PAGES} pages.")
        pages, pictures = [], []
        for page in pdf.pages:
            pages.append(_rows(page.dedupe_chars().extract_words()))  # Bold may be printed twice.
            if not pages[-1] and page.images:
                pictures.append(str(page.page_number))
            page.close()
    if not any(pages):
        raise BadInput(
            f"{path.name} holds no text, only pictures of pages, as a scan does. "
            "Run it through text recognition (OCR) first, or paste its words."
        )
    notes = []
    if pictures:
        notes.append(f"Left out as scanned pictures without text: page {', '.join(pictures)}.")
    headings = _take_headings([page for page in pages if page])
    return "\n\n".join("\n".join(page).strip("\n") for page in pages), headings, notes


def _rows(words: list[dict[str, Any]]) -> list[str]:
    rows: list[str] = []
    above = None
    for cluster in cluster_objects(words, "bottom", tolerance=3):
        height = max(word["height"] for word in cluster)
        if above is not None and cluster[0]["bottom"] - above > 1.6 * height:
            rows.append("")
        above, right = cluster[0]["bottom"], None
        parts, length = [], 0
        for word in sorted(cluster, key=lambda word: word["x0"]):
            if right is not None and word["x0"] - right < 1.5 * height:
                gap = 1
            else:
                gap = max(3, min(MAX_COLUMNS, round(word["x0"] / COLUMN)) - length)
            parts.append(" " * gap + word["text"])
            length, right = length + len(parts[-1]), word["x1"]
        rows.append("".join(parts))
    return rows


def _take_headings(pages: list[list[str]]) -> list[str]:
    """Remove page numbers, and the rows that stand apart at the top or foot of most pages."""

    def shape(row: str) -> str:
        return re.sub(r"\d+", "#", " ".join(row.split()))

    headings = []
    for edge, inner in ((0, 1), (-1, -2)):
        apart = [page for page in pages if len(page) > 1 and not page[inner]]
        counts = Counter(shape(page[edge]) for page in apart)
        for page in apart:
            form = shape(page[edge])
            is_name = form.isupper() and "#" not in form  # A character may open many pages.
            repeats = counts[form] >= max(2, 0.6 * (len(pages) - 1)) and not is_name
            if repeats or (len(pages) > 1 and _PAGE_NUMBER.fullmatch(form)):
                headings.append(page[edge])
                page[edge] = ""
    return headings
