"""Cross-validation of the fusion recipe, with each of its parts taken away in turn."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy import special
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import Tensor, nn

from funny.core.errors import BadInput
from funny.core.figures import Table
from funny.core.records import MODALITIES
from funny.scoring.config import TOKENS, FusionConfig
from funny.scoring.fusion import Batch, Fusion, Output
from funny.training.fusion import fit, fit_words, stages
from funny.training.fusion.evaluation import Findings, Judge, lengths, predictions_of, subsets
from funny.training.fusion.examples import Example

CUT = "duration and tail energy"
EARLIER = "with the window ended 0.3 s earlier"
RIVALS_BACKGROUND = 8000  # lines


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


RIVALS: dict[str, type[Fusion]] = {
    "plain CAF, without votes": Fusion,
    "a softmax per modality, as printed": PrintedFusion,
    "concatenation": Concatenation,
}


class CrossValidation:
    """New networks on a checkpoint's frozen encoders, in folds of whole episodes."""

    def __init__(
        self,
        config: FusionConfig,
        examples: Sequence[Example],
        background: Sequence[Example] = (),
        *,
        rivals: bool,
    ) -> None:
        if len({example.group for example in examples}) < 2:
            raise BadInput("Cross-validation needs at least two episodes.")
        self.config, self.parts = config, subsets(examples)
        start = stages.untrained(config, [*examples, *background], seed=0)
        self.folds = stages.folds_of(start, examples, background, fit_words.FROM_SCRATCH, seed=0)
        self.examples = [example for fold in self.folds for example in fold.examples]
        self.whole = " + ".join(self.parts[-1])
        trials = defaultdict(list)
        for fold in self.folds:
            found = self._trials(fold) | (self._rivals(fold, background) if rivals else {})
            for name, logits_and_seconds in found.items():
                trials[name].append(logits_and_seconds)
        self.results = {name: np.hstack(parts) for name, parts in trials.items()}

    def findings(self, title: str, key: str, sources: Sequence[str] | None = None) -> Findings:
        """For the examples of these sources, or for all."""
        rows = [n for n, one in enumerate(self.examples) if not sources or one.source in sources]
        examples = [self.examples[row] for row in rows]
        names = [" + ".join(part) for part in subsets(examples)]
        names += [name for name in self.results if name.split(" + ")[-1] not in MODALITIES]
        scores = {name: special.expit(self.results[name][0, rows]) for name in names}
        scores = {name: values for name, values in scores.items() if not np.isnan(values).all()}
        judge, whole = Judge(examples), " + ".join(subsets(examples)[-1])
        if "vision" not in whole:
            scores.pop("vision shuffled", None)
        threshold = self.config.threshold
        figures = [judge.row(name, values, threshold) for name, values in scores.items()]
        note = f"{judge.scope} A score above {threshold:.2f} counts as funny."
        logits, seconds = self.results[whole][:, rows]
        tables = [Table(title, judge.trivial_rows() + figures, [note], key)]
        others = [name for name in scores if name != whole and " + " not in name]
        gains = [judge.gain(f"{whole} over {name}", scores[whole], scores[name]) for name in others]
        if gains:
            tables.append(Table(f"{title}: paired differences", gains, key=f"{key}-gains"))
        tables += lengths(title, examples, seconds)
        tested = [replace(example, split="test") for example in examples]
        return Findings(tables, predictions_of(tested, logits, seconds))

    def _trials(self, fold: stages.Fold) -> dict[str, np.ndarray]:
        others = [other for other in self.folds if other is not fold]
        fusion, held_out = _with_senses(fold, others), fold.examples
        found = {" + ".join(part): fit.predict(fusion, held_out, part) for part in self.parts}
        for sense in sorted(set(self.parts[-1]) - {"text"}):
            found[f"{sense} shuffled"] = fit.predict(fusion, _shuffled(held_out, sense))
        if "audio" in self.parts[-1]:
            early, *rest = (_ended_earlier(one) for one in (fold, *others))
            found[EARLIER] = fit.predict(_with_senses(early, rest), early.examples)
            logits = _cut_baseline([e for other in others for e in other.examples], held_out)
            found[CUT] = logits, np.full(len(held_out), np.nan)
        return {name: np.array(results) for name, results in found.items()}

    def _rivals(self, fold: stages.Fold, background: Sequence[Example]) -> dict[str, np.ndarray]:
        others = [other for other in self.folds if other is not fold]
        networks: dict[str, Fusion] = {
            "without the contrastive loss": _with_senses(fold, others, contrastive=False)
        }
        training = [example for other in others for example in other.examples]
        held_out = {example.group for example in fold.examples}
        sampled = background[:: 1 + len(background) // RIVALS_BACKGROUND]
        training += [example for example in sampled if example.group not in held_out]
        for name, kind in RIVALS.items():
            networks[name] = fit.new_fusion(kind, self.config, training, seed=0)
            fit.fit_plain(networks[name], training, fit.END_TO_END, seed=0)
        return {name: np.array(fit.predict(one, fold.examples)) for name, one in networks.items()}


def _with_senses(
    fold: stages.Fold, others: Sequence[stages.Fold], *, contrastive: bool = True
) -> Fusion:
    fusion = copy.deepcopy(fold.fusion)
    stages.add_senses(fusion, others, seed=0, contrastive=contrastive)
    return fusion


def _ended_earlier(fold: stages.Fold) -> stages.Fold:
    """If sound's gain goes with the last 0.3 s, it may have been the start of the laugh."""
    return replace(fold, examples=[replace(e, audio=e.early_audio) for e in fold.examples])


def _cut_baseline(training: Sequence[Example], held_out: Sequence[Example]) -> np.ndarray:
    """Logits from a window's duration and tail energy. Above chance, the cut gives labels away."""
    known, logits = [e for e in training if e.cut], np.full(len(held_out), np.nan)
    rows = [row for row, example in enumerate(held_out) if example.cut]
    if rows and len({example.label for example in known}) == 2:
        model = make_pipeline(StandardScaler(), LogisticRegression())
        model.fit([e.cut for e in known], [e.label for e in known])
        logits[rows] = model.decision_function([held_out[row].cut for row in rows])
    return logits


def _shuffled(examples: Sequence[Example], sense: str) -> list[Example]:
    """Each example with the sound or the picture of another from its source."""
    rng, shuffled = np.random.default_rng(0), list(examples)
    for source in sorted({example.source for example in examples}):
        rows = [
            i
            for i, e in enumerate(examples)
            if e.source == source and getattr(e, sense)[0] is not None
        ]
        for row, other in zip(rows, rng.permutation(rows).tolist(), strict=True):
            shuffled[row] = replace(examples[row], **{sense: getattr(examples[other], sense)})
    return shuffled
