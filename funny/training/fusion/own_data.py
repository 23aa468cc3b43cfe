"""`funny train` and `funny evaluate`, on a user's own episodes or labels."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from funny.core.errors import BadInput
from funny.core.figures import Table
from funny.runtime import hub
from funny.runtime.language_model import is_llama_like
from funny.scoring.config import FusionConfig
from funny.scoring.encoders import Encoders
from funny.scoring.fusion import Fusion
from funny.scoring.scorer import Scorer
from funny.scoring.trained_on import TrainedOn
from funny.scoring.voting import VotingFusion
from funny.training.fusion import fit, fit_words, model_card, sources, stages
from funny.training.fusion.ablations import CrossValidation
from funny.training.fusion.calibration import rate_of_laughs
from funny.training.fusion.evaluation import Findings, compare, evaluate, predictions_of
from funny.training.fusion.examples import Example
from funny.training.fusion.scoreboard import scoreboard
from funny.training.model_cards import provenance
from funny.training.splits import split_groups


@dataclass(frozen=True)
class Plan:
    data: Path
    output: Path
    start: str
    data_format: str | None = None
    from_scratch: bool = False
    text_encoder: str | None = None
    audio_encoder: str | None = None
    vision_encoder: str | None = None
    epochs: float | None = None
    seed: int = 0


def train(plan: Plan) -> list[Table]:
    hub.check_output(plan.output)
    old = Scorer.load(plan.start)
    config = _with_encoders(old.config, plan)
    keeps_text, same = config.text_encoder == old.config.text_encoder, config == old.config
    encoders = (
        old.encoders if same else Encoders(config, old.encoders.adapter if keeps_text else {})
    )
    examples = sources.read(plan.data, plan.data_format, encoders)
    seen = sources.seen_groups(examples, old.trained_on)
    splits = split_groups({e.group: e.split for e in examples}, plan.seed, "episodes", seen)
    training, validation, test = (
        [e for e in examples if splits[e.group] == split]
        for split in ("train", "validation", "test")
    )
    if len({example.label for example in training}) < 2:
        raise BadInput("The training episodes need lines both with and without a laugh.")
    fusion = _fitted(old.fusion, config, training, validation, plan)

    known = TrainedOn(old.trained_on.hashes if keeps_text else ())
    for group, texts in sources.texts_by_group(training).items():
        known.add(sources.known_name(group), texts)
    new = Scorer(encoders, fusion, known)
    theirs = examples if same else sources.read(plan.data, plan.data_format, old.encoders)
    lines = {"starting": [e for e in theirs if splits.get(e.group) == "test"], "new": test}
    tables = compare("Unseen episodes", {"starting": old, "new": new}, lines)
    tables[-1] = replace(tables[-1], notes=_warnings(seen, {e.group for e in test}))
    new.save(plan.output)
    is_new = plan.from_scratch or not keeps_text
    origin = provenance(plan.data, plan.start, plan.seed, from_scratch=is_new)
    counts = _counts(training, validation, test)
    model_card.write(plan.output, new.config, tables, f"{origin} {counts}.")
    return tables


def judge(
    data: Path, data_format: str | None, scorer: Scorer, *, ablations: bool, llm: bool
) -> Findings:
    """`funny evaluate`: on a dataset's published test split, or on all of it if it has none."""
    examples, title = sources.read(data, data_format, scorer.encoders), data.resolve().name
    published = [example for example in examples if example.split == "test"]
    tested = published or examples
    tables = list(evaluate(title, scorer, tested).tables)
    if seen := sources.seen_groups(tested, scorer.trained_on):
        warning = sources.seen_warning("the checkpoint", seen)
        tables[0] = replace(tables[0], notes=[*tables[0].notes, warning])
    if llm:
        tables.append(scoreboard(title, scorer, tested, "llm-own"))
    if ablations:
        tables += _ablations(data, data_format, scorer, examples).tables
    if not published:  # Then a line's split is what it was to this checkpoint.
        examples = [e if e.group in seen else replace(e, split="test") for e in examples]
    return Findings(tables, predictions_of(examples, *fit.predict(scorer.fusion, examples)))


def _ablations(
    data: Path, data_format: str | None, scorer: Scorer, examples: Sequence[Example]
) -> Findings:
    config = replace(scorer.config, votes=True, threshold=rate_of_laughs(examples))
    if not scorer.config.votes:  # Its tokens lack the cues.
        examples = sources.read(data, data_format, Encoders(config, scorer.encoders.adapter))
    folds = CrossValidation(config, examples, rivals=True)
    return folds.findings("Cross-validated by episode", "ablations")


def _fitted(
    old: Fusion,
    config: FusionConfig,
    training: Sequence[Example],
    validation: Sequence[Example],
    plan: Plan,
) -> Fusion:
    """Whatever of the old network still fits the encoders is the starting point."""
    if not config.votes:
        fusion = copy.deepcopy(old)
        fit.fit_plain(fusion, training, _recipe(fit.END_TO_END, plan), plan.seed, validation)
        return fusion
    start, recipe = stages.untrained(config, training, plan.seed), fit_words.FROM_SCRATCH
    keeps_text = config.text_encoder == old.config.text_encoder
    if isinstance(old, VotingFusion) and keeps_text and not plan.from_scratch:
        recipe = fit_words.FINE_TUNE
        if config == old.config:
            start = old
        else:
            start.text = old.text
    return stages.trained(start, training, validation, _recipe(recipe, plan), plan.seed)


def _recipe(recipe: fit.Recipe, plan: Plan) -> fit.Recipe:
    if plan.epochs:
        return replace(recipe, epochs=plan.epochs, min_steps=1, max_steps=10**9)
    return recipe


def _with_encoders(old: FusionConfig, plan: Plan) -> FusionConfig:
    """The middle layers of a text model, and the early ones of a sound model, transfer best."""
    config = old
    if plan.text_encoder not in (None, config.text_encoder):
        shape = hub.backbone_config(plan.text_encoder)
        layers = max(1, round(0.6 * shape.num_hidden_layers))
        is_streamed = is_llama_like(shape) and layers > 1
        config = replace(
            config,
            text_encoder=hub.stable_name(plan.text_encoder),
            text_layers=layers,
            text_early_layer=layers * 3 // 4 if is_streamed else None,
            adapter_first_layer=layers,
            text_width=shape.hidden_size,
        )
    if plan.audio_encoder not in (None, config.audio_encoder):
        shape = hub.backbone_config(plan.audio_encoder)
        config = replace(
            config,
            audio_encoder=hub.stable_name(plan.audio_encoder),
            audio_layers=max(1, shape.num_hidden_layers // 3),
            audio_width=shape.hidden_size,
        )
    if plan.vision_encoder not in (None, config.vision_encoder):
        width = hub.backbone_config(plan.vision_encoder).hidden_size
        config = replace(
            config, vision_encoder=hub.stable_name(plan.vision_encoder), vision_width=width
        )
    # Only a checkpoint of format 1 that is fine-tuned as it is keeps its plain network.
    return replace(config, votes=True) if plan.from_scratch or config != old else config


def _warnings(seen: Sequence[str], tested: set[str]) -> list[str]:
    warnings = [sources.seen_warning("the starting checkpoint", seen)] if seen else []
    if tested & set(seen):
        warnings.append(
            "Some of them had to serve as test episodes, so these figures are too high."
        )
    return warnings


def _counts(*splits: Sequence[Example]) -> str:
    parts = (
        f"{len(rows):,} lines of {len({row.group for row in rows}):,} episodes for {purpose}"
        for rows, purpose in zip(splits, ("training", "validation", "the test"), strict=True)
    )
    return "; ".join(parts)
