"""Cross-validation of the fusion recipe, with each of its parts taken away in turn."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy import special
from sklearn.model_selection import GroupKFold
from torch import Tensor, nn

from funny.core.errors import BadInput
from funny.core.figures import Table
from funny.core.records import MODALITIES
from funny.scoring.config import TOKENS, FusionConfig
from funny.scoring.fusion import Batch, Fusion, Output
from funny.scoring.trained_on import TrainedOn
from funny.training.fusion import fit
from funny.training.fusion.evaluation import Judge, cut_baseline, subsets
from funny.training.fusion.examples import Example

FOLDS = 5
CUT = "duration and tail energy"


class PrintedFusion(Fusion):
    """The paper's equation 1: a softmax for each modality, summed."""

    def attend(self, affinity: Tensor, there: Tensor) -> Tensor:
        return affinity.unflatten(-1, (-1, TOKENS)).softmax(-1).flatten(-2) * there


class Concatenation(Fusion):
    """A perceptron over the modalities side by side, in the place of CAF."""

    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        self.join = nn.Sequential(
            nn.Linear(len(MODALITIES) * config.width, config.width), nn.GELU()
        )

    def forward(self, batch: Batch) -> Output:
        embeddings = torch.stack([part.mean(1) for part in self.project(batch)], dim=1)
        pooled = self.join((embeddings * batch.present[..., None]).flatten(1))
        nothing = torch.empty(0)
        return Output(*self.answer(pooled, batch), nothing, embeddings, pooled, nothing, nothing)


RIVALS: dict[str, tuple[type[Fusion], bool]] = {
    "without the contrastive loss": (Fusion, False),
    "a softmax per modality, as printed": (PrintedFusion, True),
    "concatenation": (Concatenation, True),
}


def cross_validate(
    config: FusionConfig,
    examples: Sequence[Example],
    seen: TrainedOn,
    background: Sequence[Example] = (),
    seed: int = 0,
    *,
    rivals: bool = True,
) -> list[Table]:
    """New networks on the checkpoint's frozen encoders, in folds of whole episodes."""
    groups = [example.group for example in examples]
    if len(set(groups)) < 2:
        raise BadInput("Cross-validation needs at least two episodes.")
    folds = list(
        GroupKFold(min(FOLDS, len(set(groups))), shuffle=True, random_state=seed).split(
            groups, groups=groups
        )
    )
    parts = subsets(examples)
    whole, recipe = " + ".join(parts[-1]), fit.FINE_TUNE if background else fit.FROM_SCRATCH
    scores: dict[str, np.ndarray] = defaultdict(lambda: np.full(len(examples), np.nan))
    starts: dict[type[Fusion], Fusion] = {}
    for name, (kind, contrastive) in ({whole: (Fusion, True)} | (RIVALS if rivals else {})).items():
        if kind not in starts:
            starts[kind] = fit.new_fusion(config, [*examples, *background], seed, kind)
            if background:
                fit.fit(starts[kind], background, fit.TEXT_FIRST, seed)
        for inside, outside in folds:
            fusion, held_out = copy.deepcopy(starts[kind]), [examples[i] for i in outside]
            training = [examples[i] for i in inside]
            offsets = fit.fit(
                fusion,
                training,
                replace(recipe, contrastive=contrastive),
                seed,
                background=background,
            )
            trials = {name: (held_out, parts[-1])}
            if name == whole:
                scores[CUT][outside] = cut_baseline(training, held_out)
                trials = {" + ".join(part): (held_out, part) for part in parts}
                trials |= {
                    f"{m} shuffled": (_shuffled(held_out, m, seed), parts[-1])
                    for m in parts[-1]
                    if m != "text"
                }
            for trial, (rows, part) in trials.items():
                logits = fit.with_offsets(fit.predict(fusion, rows, part)[0], rows, offsets)
                scores[trial][outside] = special.expit(logits)
    return _tables(examples, scores, whole, [part[0] for part in parts if len(part) == 1], seen)


def _tables(
    examples: Sequence[Example],
    scores: dict[str, np.ndarray],
    whole: str,
    singles: list[str],
    seen: TrainedOn,
) -> list[Table]:
    judge = Judge(examples)
    scores = {name: values for name, values in scores.items() if not np.isnan(values).all()}
    base_rates = np.bincount(judge.sources, judge.labels) / np.bincount(judge.sources)
    thresholds = {CUT: judge.labels.mean()}
    rows = [
        judge.row(n, s, thresholds.get(n, base_rates[judge.sources])) for n, s in scores.items()
    ]
    others = [name for name in scores if name != whole and " + " not in name]
    gains = [judge.gain(f"{whole} over {name}", scores[whole], scores[name]) for name in others]
    unseen = np.array([not seen.has_name(example.group) for example in examples])
    if 0 < unseen.sum() < len(unseen):
        strict = np.where(unseen, scores[whole], np.nan)
        gains += [
            judge.gain(f"over {m}, in episodes new to the text encoder", strict, scores[m])
            for m in singles
        ]
    note = f"{judge.scope} A score above its source's base rate counts as positive."
    tables = [Table("Cross-validated by episode", judge.trivial_rows() + rows, [note])]
    return tables + [Table("Paired differences", gains)] * bool(gains)


def _shuffled(examples: Sequence[Example], sense: str, seed: int) -> list[Example]:
    """Each example with the sound or the picture of another from its source."""
    rng, shuffled = np.random.default_rng(seed), list(examples)
    for source in sorted({example.source for example in examples}):
        rows = [
            i
            for i, e in enumerate(examples)
            if e.source == source and getattr(e, sense)[0] is not None
        ]
        for row, other in zip(rows, rng.permutation(rows), strict=True):
            shuffled[row] = replace(examples[row], **{sense: getattr(examples[other], sense)})
    return shuffled
