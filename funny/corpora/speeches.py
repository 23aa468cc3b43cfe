"""Transcripts in which the transcribers marked "(Laughter)": TED talks, White House speeches."""

import html
import re
from itertools import accumulate
from pathlib import Path

from funny.corpora.episodes import Cue, Episode, split_by_name
from funny.files.archives import members
from funny.text.captions import plain_words, split_speaker, spoken_text
from funny.text.sentences import split_sentences

_LAUGHTER = re.compile(r"(?:(?:--|[–—])\s*)?\([^()]*\blaughter\b[^()]*\)(?:\s*(?:--|[–—]))?", re.I)
_CLOCK = re.compile(r"(?:END\s*)?(?:\d\d?:\d\d\s*[AP]\.?\s?M\b.{0,24})?", re.DOTALL)
_YEAR = re.compile(r"20[01]\d")


def read_ted(path: Path) -> list[Episode]:
    talks = []
    for file, content in members(path, lambda file: file.suffix == ".md"):
        cues = marked_cues(html.unescape(content.decode(errors="ignore")))
        speaker = "_".join(file.stem.split("_")[-2:])
        talks.append(Episode("TED", file.stem, split_by_name(speaker), tuple(cues)))
    return talks


def read_white_house(path: Path) -> list[Episode]:
    """The year is the season. Jokes recur between speeches, so whole months are held out."""
    speeches = {}
    for file, content in members(
        path, lambda f: f.suffix == ".txt" and "_MASTER_" in f.parent.name
    ):
        office = file.parent.name.split("_MASTER_")[-1].replace("_", " ").removeprefix("Speech ")
        paragraphs = [" ".join(row.split()) for row in content.decode(errors="ignore").splitlines()]
        if cues := _spoken_part([paragraph for paragraph in paragraphs if paragraph]):
            name, year = f"{office} {' '.join(file.stem.split())}", _YEAR.search(file.stem)
            title = next((p for p in paragraphs[:16] if p.lower().startswith("remarks")), "")
            season = int(year[0]) if year else None
            split = split_by_name(file.stem[:7])
            speeches[name] = Episode(office, name, split, tuple(cues), season, None, title[:150])
    return [speeches[name] for name in sorted(speeches)]


def marked_cues(text: str, speaker: str | None = None) -> list[Cue]:
    """Sentences, labelled by whether a laugh follows their last word.

    They are cut without the marks, since a line that stops short would give its laugh away.
    """
    parts = [spoken_text(part).split() for part in _LAUGHTER.split(text)]
    laughs_after = set(accumulate(map(len, parts[:-1])))  # so many words
    sentences = split_sentences(" ".join(word for part in parts for word in part))
    ends = accumulate(len(sentence.split()) for sentence in sentences)
    return [
        Cue(sentence, end in laughs_after, speaker=speaker)
        for sentence, end in zip(sentences, ends, strict=True)
        if plain_words(sentence)
    ]


def _spoken_part(paragraphs: list[str]) -> list[Cue]:
    """What precedes the first named speaker is a heading."""
    turns: list[tuple[str, list[str]]] = []
    for paragraph in paragraphs:
        speaker, words = split_speaker(re.sub("^Q ", "QUESTION: ", paragraph), capitals_only=True)
        if _CLOCK.fullmatch(paragraph):
            continue
        if speaker:
            turns.append((speaker, [words]))
        elif turns:
            turns[-1][1].append(words)
    return [cue for speaker, rows in turns for cue in marked_cues(" ".join(rows), speaker)]
