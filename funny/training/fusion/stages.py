"""Train a voting network, stage by stage, so that no stage learns from lines that another saw."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold

from funny.scoring.config import FusionConfig
from funny.scoring.voting import VotingFusion
from funny.training.fusion import fit, fit_words
from funny.training.fusion.calibration import calibrate
from funny.training.fusion.examples import Example
from funny.training.fusion.fit_attention import fit_attention
from funny.training.fusion.fit_sound_and_picture import fit_sense

FOLDS = 4


@dataclass(frozen=True)
class Fold:
    """Whole episodes, and a network whose words were learned without them."""

    examples: Sequence[Example]
    fusion: VotingFusion


def untrained(config: FusionConfig, examples: Sequence[Example], seed: int) -> VotingFusion:
    fusion = fit.new_fusion(VotingFusion, config, examples, seed)
    fit_words.prepare(fusion.text, examples)
    return fusion


def trained(
    start: VotingFusion,
    examples: Sequence[Example],
    validation: Sequence[Example],
    recipe: fit.Recipe,
    seed: int,
) -> VotingFusion:
    fusion = copy.deepcopy(start)
    fit_words.fit_words(fusion.text, examples, recipe, seed, validation)
    calibrate(fusion, validation, examples)
    recorded = [example for example in examples if example.is_recorded]
    if len({example.group for example in recorded}) > 1:
        texts = [example for example in examples if not example.is_recorded]
        add_senses(fusion, folds_of(start, recorded, texts, recipe, seed), seed)
    return fusion


def folds_of(
    start: VotingFusion,
    examples: Sequence[Example],
    background: Sequence[Example],
    recipe: fit.Recipe,
    seed: int,
) -> list[Fold]:
    """Each fold's network learns from the other folds and from the `background`."""
    groups, folds = [example.group for example in examples], []
    for _, rows in GroupKFold(min(FOLDS, len(set(groups)))).split(groups, groups=groups):
        held_out, fusion = {groups[row] for row in rows}, copy.deepcopy(start)
        others = [example for example in (*background, *examples) if example.group not in held_out]
        fit_words.fit_words(fusion.text, others, recipe, seed)
        folds.append(Fold([examples[row] for row in rows], fusion))
    return folds


def add_senses(
    fusion: VotingFusion, folds: Sequence[Fold], seed: int, *, contrastive: bool = True
) -> None:
    """Sound and then picture learn what the words miss in episodes that they have not seen."""
    examples = [example for fold in folds for example in fold.examples]
    logits = np.concatenate([fit.predict(f.fusion, f.examples, ["text"])[0] for f in folds])
    logits = np.nan_to_num(logits, nan=fusion.usual_logit)
    logits += fit_sense(fusion.audio, "audio", examples, logits)
    fit_sense(fusion.vision, "vision", examples, logits)
    if recorded := [example for example in examples if example.is_recorded]:
        fit_attention(fusion, recorded, seed, contrastive=contrastive)
