"""The LLM in its four set-ups, beside our own model, on the same held-out lines."""

import random
from collections.abc import Sequence

import numpy as np
from scipy import special

from funny.core.figures import Table
from funny.core.progress import track
from funny.llm import opinion
from funny.llm.prompts import set_ups
from funny.scoring.scorer import Scorer
from funny.training.fusion.evaluation import Judge, subsets
from funny.training.fusion.examples import Example
from funny.training.fusion.fit import predict

MAX_LINES = 400
COLUMNS = ("model", "accuracy", "balanced_accuracy", "f1", "auc", "auc_interval")


def scoreboard(title: str, scorer: Scorer, examples: Sequence[Example], key: str) -> Table:
    spoken = [example for example in examples if example.text]
    chosen = random.Random(0).sample(spoken, min(MAX_LINES, len(spoken)))
    pairs = list(map(as_question, chosen))
    judge, llm, rows = Judge(chosen), opinion.Judge(), []
    for name, prompt in track(set_ups().items(), "Asking the LLM"):
        answers = np.array(llm.scores(prompt, pairs), float)
        rows.append(judge.row(f"LLM, {name}", answers, llm.threshold(prompt)))
    for subset in dict.fromkeys([("text",), subsets(chosen)[-1]]):
        scores = special.expit(predict(scorer.fusion, chosen, subset)[0])
        rows.append(judge.row(f"ours, {' + '.join(subset)}", scores, scorer.config.threshold))
    note = f"The LLM is {llm.label}, and is not trained on the task. {judge.scope}"
    return Table(
        f"LLM scoreboard: {title}", [{c: row[c] for c in COLUMNS} for row in rows], [note], key
    )


def as_question(example: Example) -> tuple[str, str]:
    """The line before, and the line."""
    return example.earlier[-1] if example.earlier else "", example.text
