"""Rebuild the default checkpoints from a data folder, and measure them on its tests."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from funny.core.errors import BadInput
from funny.core.figures import Table
from funny.core.settings import settings
from funny.corpora.episodes import Episode, Split
from funny.runtime import hub
from funny.scoring.config import FusionConfig
from funny.scoring.encoders import PHRASES, Encoders
from funny.scoring.scorer import Scorer
from funny.scoring.text import TextEncoder
from funny.scoring.trained_on import TrainedOn
from funny.training import model_cards
from funny.training.fusion import fit, sources, texts
from funny.training.fusion.ablations import cross_validate
from funny.training.fusion.adapter import train_adapter
from funny.training.fusion.calibration import calibrate, calibrate_lengths
from funny.training.fusion.clips import Clip, clip_examples, find_clips
from funny.training.fusion.evaluation import evaluate
from funny.training.fusion.examples import Example, from_episodes, from_passages
from funny.training.fusion.phrases import fit_phrases
from funny.training.fusion.recordings import transcribed_lines
from funny.training.fusion.scoreboard import scoreboard

SITCOMS = "sitcom-corpus"
FRIENDS = "Friends test episodes"
RECORDINGS = "Labelled recordings, through transcription"
MAX_TEST_LINES = 3000  # of a source other than Friends, drawn at random
CALIBRATION_LINES = 5000


def rebuild_fusion(data: Path, output: Path, seed: int) -> list[Table]:
    hub.check_output(output)
    corpora = {name: texts.read_source(data, name) for name in texts.READERS}
    clips = find_clips(data / "mustard", corpora[SITCOMS])
    config = FusionConfig()
    encoders = Encoders(config, adapt_text(corpora, clips, config, seed))
    train_fusion(corpora, clips, encoders, seed).save(output)
    scorer = Scorer.load(str(output))
    tables = run_tests(data, scorer, list(TESTS))
    model_cards.write_fusion(output, scorer.config, tables)
    return tables


def run_tests(data: Path, scorer: Scorer, names: Sequence[str]) -> list[Table]:
    if unknown := [name for name in names if name not in TESTS]:
        raise BadInput(f"There is no test {unknown[0]}; choose among {', '.join(TESTS)}.")
    return [table for name in names for table in TESTS[name](data, scorer)]


def adapt_text(
    corpora: texts.Texts, clips: Sequence[Clip], config: FusionConfig, seed: int
) -> dict[str, Tensor]:
    torch.manual_seed(seed)
    encoder = TextEncoder(config)
    key = hashlib.sha256(repr(config).encode())
    for number, shares in enumerate((texts.FIRST_PASS, texts.SECOND_PASS)):
        passages = texts.mixed_passages(corpora, shares, clips, encoder, seed + number)
        key.update(repr(passages).encode())
        train_adapter(
            encoder, config, passages, seed, settings().cache_dir / "runs" / key.hexdigest()
        )
    # Rounded as the checkpoint stores them, so that fusion learns from what it will be served.
    return {name: w.detach().cpu().half().float() for name, w in encoder.adapter_weights().items()}


def train_fusion(
    corpora: texts.Texts, clips: Sequence[Clip], encoders: Encoders, seed: int
) -> Scorer:
    sitcoms, standup = (texts.for_training(corpora[name], clips) for name in (SITCOMS, "standup"))
    encoders.adapter = {**encoders.adapter, PHRASES: fit_phrases(sitcoms, standup, encoders.text)}
    background = _background(corpora, clips, encoders, seed)
    recorded = sources.encoded(clip_examples(clips, encoders), encoders)
    recorded = [example for example in recorded if example.split == "train"]
    fusion = fit.new_fusion(encoders.config, [*recorded, *background], seed)
    fit.fit(fusion, background, fit.TEXT_FIRST, seed)
    fit.fit(fusion, recorded, fit.FINE_TUNE, seed, background=background)
    validation = _lines(corpora[SITCOMS], "validation", CALIBRATION_LINES, encoders)
    config = replace(encoders.config, threshold=calibrate(fusion, validation) or 0.5)
    comedians = _lines(
        corpora["standup"], "validation", CALIBRATION_LINES // 2, encoders, laughed=True
    )
    calibrate_lengths(fusion, comedians)
    seen = TrainedOn()
    for source, episodes in corpora.items():
        for episode in (episode for episode in episodes if episode.split == "train"):
            seen.add(episode.name, (cue.text for cue in episode.cues if source == SITCOMS))
    for utterance, place in clips:
        if not place or place.episode.split == "train":
            seen.add(utterance.episode_name, ())
    return Scorer(config, encoders, fusion, seen)


def friends_test(data: Path, scorer: Scorer) -> list[Table]:
    return evaluate(FRIENDS, scorer, _friends_lines(data, scorer))


def recordings_test(data: Path, scorer: Scorer) -> list[Table]:
    return evaluate(RECORDINGS, scorer, transcribed_lines(data / "recordings", scorer))


def llm_test(data: Path, scorer: Scorer) -> list[Table]:
    return [
        scoreboard(FRIENDS, scorer, _friends_lines(data, scorer)),
        scoreboard(RECORDINGS, scorer, transcribed_lines(data / "recordings", scorer)),
    ]


def text_test(source: str, title: str) -> Callable[[Path, Scorer], list[Table]]:
    def test(data: Path, scorer: Scorer) -> list[Table]:
        episodes = [e for e in texts.read_source(data, source) if e.show != "Friends"]
        return evaluate(title, scorer, _lines(episodes, "test", MAX_TEST_LINES, scorer.encoders))

    return test


def clips_test(data: Path, scorer: Scorer) -> list[Table]:
    """The checkpoint has seen the clips, so its recipe is cross-validated instead."""
    corpora, encoders = (
        {name: texts.read_source(data, name) for name in texts.READERS},
        scorer.encoders,
    )
    clips = find_clips(data / "mustard", corpora[SITCOMS])
    recorded = sources.encoded(clip_examples(clips, encoders), encoders)
    return cross_validate(
        scorer.config, recorded, scorer.seen, _background(corpora, clips, encoders, 0)
    )


TESTS: dict[str, Callable[[Path, Scorer], list[Table]]] = {
    "friends": friends_test,
    "seinfeld": text_test(SITCOMS, "Seinfeld test episodes"),
    "standup": text_test("standup", "Unseen comedians"),
    "ted": text_test("ted", "Unseen TED speakers"),
    "white-house": text_test("white-house", "Unseen months of White House speeches"),
    "recordings": recordings_test,
    "clips": clips_test,
    "llm": llm_test,
}


def _background(
    corpora: texts.Texts, clips: Sequence[Clip], encoders: Encoders, seed: int
) -> list[Example]:
    return from_passages(
        texts.mixed_passages(corpora, texts.FOR_FUSION, clips, encoders.text, seed), encoders
    )


def _friends_lines(data: Path, scorer: Scorer) -> list[Example]:
    friends = [episode for episode in texts.read_source(data, SITCOMS) if episode.show == "Friends"]
    return _lines(friends, "test", None, scorer.encoders)


def _lines(
    episodes: Sequence[Episode],
    split: Split,
    most: int | None,
    encoders: Encoders,
    *,
    laughed: bool = False,
) -> list[Example]:
    examples = from_episodes(episode for episode in episodes if episode.split == split)
    examples = [example for example in examples if example.label or not laughed]
    if most and len(examples) > most:
        examples = random.Random(0).sample(examples, most)
    return sources.encoded(examples, encoders)
