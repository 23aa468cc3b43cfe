"""MUStARD's clips with labels for laughter, from the sitcom corpus or from the detector."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from funny.core.progress import track
from funny.core.records import Request
from funny.corpora import mustard
from funny.corpora.episodes import Episode
from funny.scoring.encoders import Encoders
from funny.training.fusion.examples import Example
from funny.training.fusion.extraction import extract
from funny.training.fusion.labelling import by_corpus, by_laughter

# They have a laugh track, and no test episodes that an unmatched clip could come from.
DETECTED_SHOWS = ("BBT", "GOLDENGIRLS")

Clip = tuple[mustard.Utterance, mustard.Place | None]


def find_clips(folder: Path, sitcoms: Sequence[Episode]) -> list[Clip]:
    """A clip in both editions counts once, with its video."""
    both = [*mustard.read_mustard_plus(folder), *mustard.read_mustard(folder)]
    utterances = list({u.key: u for u in both if u.file}.values())
    return list(zip(utterances, mustard.locate([u.text for u in utterances], sitcoms), strict=True))


def clip_examples(clips: Sequence[Clip], encoders: Encoders) -> list[Example]:
    examples = []
    for utterance, place in track(clips, "Cutting windows"):
        request = Request(utterance.file or Path())
        if place:
            key = f"{place.episode.name} {place.cues}"
            examples += extract(request, partial(by_corpus, place), key, encoders)
        elif utterance.show in DETECTED_SHOWS and request.file.suffix == ".mp4":  # not denoised
            context = [text for _, text in utterance.context]
            examples += [
                replace(e, group=utterance.key, earlier=[*context, *e.earlier], source="detected")
                for e in extract(request, by_laughter, "laughter", encoders)
                if e.text
            ]
    return examples
