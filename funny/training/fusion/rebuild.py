"""`funny rebuild fusion`: the recipe of the default checkpoint."""

from pathlib import Path

from funny.core.figures import Table
from funny.runtime import hub
from funny.scoring.config import FusionConfig
from funny.scoring.encoders import PHRASES, Encoders
from funny.scoring.scorer import Scorer
from funny.training.fusion import fit_words, model_card, stages
from funny.training.fusion.default_data import DefaultData
from funny.training.fusion.named_tests import TESTS, NamedTests


def rebuild_fusion(folder: Path, output: Path, seed: int) -> list[Table]:
    hub.check_output(output)
    data = DefaultData(folder, Encoders(FusionConfig(), {}), seed)
    train_default(data).save(output)
    tables = list(NamedTests(data, scorer := Scorer.load(str(output))).run(TESTS).tables)
    model_card.write(output, scorer.config, tables)
    return tables


def train_default(data: DefaultData) -> Scorer:
    encoders = data.encoders
    encoders.adapter = {PHRASES: data.phrases.weights()}
    examples = [*data.training, *data.recorded]
    start = stages.untrained(encoders.config, examples, data.seed)
    fusion = stages.trained(start, examples, data.validation, fit_words.FROM_SCRATCH, data.seed)
    return Scorer(encoders, fusion, data.trained_on())
