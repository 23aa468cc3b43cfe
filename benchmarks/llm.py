"""The LLM in use, on the sitcoms' validation episodes: the figures that chose the default."""

import random
from functools import partial

import numpy as np

from benchmarks.common import data_folder, seconds
from funny.core.figures import Cell, Table
from funny.corpora.sitcoms import read_sitcoms
from funny.llm import opinion
from funny.llm.prompts import set_ups
from funny.training import metrics
from funny.training.fusion.examples import from_episodes

LINES = 400

if __name__ == "__main__":
    episodes = read_sitcoms(data_folder() / "sitcom-corpus")
    lines = [x for x in from_episodes(e for e in episodes if e.split == "validation") if x.earlier]
    lines = random.Random(0).sample(lines, LINES)
    pairs, labels = [(x.earlier[-1], x.text) for x in lines], np.array([x.label for x in lines])
    judge = opinion.Judge()
    rows: list[dict[str, Cell]] = []
    for name, prompt in set_ups().items():
        cold = seconds(partial(judge.scores, prompt, pairs[:20]))
        scores = np.array(judge.scores(prompt, pairs), float)
        auc = metrics.auc(labels, scores, np.zeros(LINES))
        rows.append({"set-up": name, "auc": auc, "says_yes": float(np.mean(scores > 0.5))})
        rows[-1]["first_20_lines_seconds"] = cold
    print(Table(judge.label, rows).markdown())
