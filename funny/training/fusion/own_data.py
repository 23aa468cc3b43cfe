"""`funny train` and `funny evaluate`, on a user's own episodes or labels."""

import copy
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from funny.core.errors import BadInput
from funny.core.figures import Table
from funny.runtime import hub
from funny.scoring.config import FusionConfig
from funny.scoring.encoders import Encoders
from funny.scoring.scorer import Scorer
from funny.scoring.trained_on import TrainedOn
from funny.training import model_cards
from funny.training.fusion import fit, sources
from funny.training.fusion.ablations import cross_validate
from funny.training.fusion.calibration import calibrate, calibrate_lengths
from funny.training.fusion.evaluation import compare, evaluate
from funny.training.fusion.examples import Example
from funny.training.fusion.scoreboard import scoreboard
from funny.training.splits import split_groups

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    data: Path
    output: Path
    start: str
    layout: str | None = None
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
    keeps_text = config.text_encoder == old.config.text_encoder
    same = config == old.config
    encoders = (
        old.encoders if same else Encoders(config, old.encoders.adapter if keeps_text else {})
    )
    examples = sources.read(plan.data, plan.layout, encoders)

    seen = sources.seen_groups(examples, old.seen)
    splits = split_groups({e.group: e.split for e in examples}, plan.seed, "episodes", seen)
    training, validation, test = (
        [e for e in examples if splits[e.group] == split]
        for split in ("train", "validation", "test")
    )
    if len({example.label for example in training}) < 2:
        raise BadInput("The training episodes need lines both with and without a laugh.")
    is_new = plan.from_scratch or not same
    fusion = fit.new_fusion(config, training, plan.seed) if is_new else copy.deepcopy(old.fusion)
    recipe = fit.FROM_SCRATCH if is_new else fit.FINE_TUNE
    if plan.epochs:
        recipe = replace(recipe, epochs=plan.epochs, min_steps=1, max_steps=10**9)
    fit.fit(fusion, training, recipe, plan.seed, validation=validation)
    base_rate = sum(example.label for example in training) / len(training)
    threshold = calibrate(fusion, validation) or round(base_rate, 3)
    calibrate_lengths(fusion, validation)
    known = TrainedOn(old.seen.hashes if keeps_text or not is_new else ())
    for group, texts in sources.texts_by_group(training).items():
        known.add(sources.known_name(group), texts)
    new = Scorer(replace(config, threshold=threshold), encoders, fusion, known)

    theirs = examples if same else sources.read(plan.data, plan.layout, old.encoders)
    lines = {"starting": [e for e in theirs if splits.get(e.group) == "test"], "new": test}
    tables = compare("Unseen episodes", {"starting": old, "new": new}, lines)
    tables[-1] = replace(tables[-1], notes=_warnings(seen, {e.group for e in test}))
    new.save(plan.output)
    origin = model_cards.provenance(plan.data, plan.start, plan.seed, from_scratch=is_new)
    counts = _counts(training, validation, test)
    model_cards.write_fusion(plan.output, new.config, tables, f"{origin} {counts}.")
    return tables


def judge(
    data: Path, layout: str | None, scorer: Scorer, *, ablations: bool, llm: bool
) -> list[Table]:
    """`funny evaluate`: on a dataset's published test split, or on all of it if it has none."""
    examples = sources.read(data, layout, scorer.encoders)
    tested = [example for example in examples if example.split == "test"] or examples
    tables = evaluate(data.resolve().name, scorer, tested)
    if seen := sources.seen_groups(tested, scorer.seen):
        warning = sources.seen_warning("the checkpoint", seen)
        tables[0] = replace(tables[0], notes=[*tables[0].notes, warning])
    if llm:
        tables.append(scoreboard(data.resolve().name, scorer, tested))
    return tables + (cross_validate(scorer.config, examples, scorer.seen) if ablations else [])


def _with_encoders(config: FusionConfig, plan: Plan) -> FusionConfig:
    """The middle layers of a text model, and the early ones of a sound model, transfer best."""
    if plan.text_encoder not in (None, config.text_encoder):
        shape = hub.backbone_config(plan.text_encoder)
        layers = max(1, round(0.75 * shape.num_hidden_layers))
        config = replace(
            config,
            text_encoder=hub.stable_name(plan.text_encoder),
            text_layers=layers,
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
    return config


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
