"""Whether a punchline outscores a flat answer to the same set-up, and its own words shuffled."""

import random
from pathlib import Path

import numpy as np

from funny.core.figures import Cell, Table
from funny.files.tables import read_table
from funny.scoring.scorer import Scorer
from funny.training import metrics
from funny.training.fusion.examples import Example, encoded
from funny.training.fusion.fit import predict
from funny.training.fusion.nonsense import shuffled

PAIRS = Path(__file__).with_name("joke_pairs.tsv")  # model-written, and never trained on


def judge_pairs(scorer: Scorer) -> Table:
    jokes = [row for _, row in read_table(PAIRS, ("set_up", "punchline", "flat"))]
    rng, examples = random.Random(0), []
    for joke in jokes:
        answers = (joke["punchline"], joke["flat"], shuffled(joke["punchline"], rng))
        examples += [Example("", False, answer, [joke["set_up"]]) for answer in answers]
    punchlines, *rivals = (
        predict(scorer.fusion, encoded(examples, scorer.encoders))[0].reshape(-1, 3).T
    )
    rows: list[dict[str, Cell]] = [
        {
            "against": name,
            "punchline_wins": float(np.mean(punchlines > logits)),
            "interval": metrics.share_interval(int((punchlines > logits).sum()), len(jokes)),
        }
        for name, logits in zip(("a flat answer", "its own words shuffled"), rivals, strict=True)
    ]
    note = f"{len(jokes)} model-written jokes, each a set-up and one line. Intervals are Wilson's."
    return Table("Punchlines", rows, [note], "pairs")
