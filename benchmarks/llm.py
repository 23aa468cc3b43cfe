"""The LLM in use, on the sitcoms' validation episodes: its AUC, and its threshold for a yes."""

import random

import numpy as np

from benchmarks.common import data_folder
from funny.core.figures import Cell, Table
from funny.corpora.sitcoms import read_sitcoms
from funny.llm import opinion
from funny.llm.prompts import Prompt, set_ups
from funny.training import metrics
from funny.training.fusion.scoreboard import as_question
from funny.training.fusion.texts import as_served

LINES, LINES_FOR_OTHER_SET_UPS = 400, 120

if __name__ == "__main__":
    episodes = read_sitcoms(data_folder() / "sitcom-corpus")
    lines = [x for x in as_served(e for e in episodes if e.split == "validation") if x.earlier]
    lines = random.Random(0).sample(lines, LINES)
    judge = opinion.Judge()
    rows: list[dict[str, Cell]] = []
    for name, prompt in set_ups().items():
        asked = lines if prompt == Prompt() else lines[:LINES_FOR_OTHER_SET_UPS]
        labels = np.array([line.label for line in asked])
        scores = np.array(judge.scores(prompt, list(map(as_question, asked))), float)
        threshold = metrics.best_threshold(labels, scores)
        rows.append(
            {
                "set-up": name,
                "lines": len(asked),
                "distinct_scores": len(set(scores)),
                "auc": metrics.auc(labels, scores, np.zeros(len(asked))),
                "threshold": threshold,
                "says_yes": float(np.mean(scores > threshold)),
            }
        )
    print(Table(judge.label, rows).markdown())
