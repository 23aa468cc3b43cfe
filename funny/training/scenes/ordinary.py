"""Learn what is ordinary from everyday scenes, and test it on scenes with one object swapped."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from funny.core.errors import BadInput
from funny.core.figures import Cell, Table
from funny.runtime import hub
from funny.scenes.features import Placed, Vocabulary, neighbours
from funny.scenes.layouts import Scene, read_coco
from funny.scenes.model import SceneModel
from funny.scenes.networks import WIDTH
from funny.training import metrics, model_cards
from funny.training.loop import optimise
from funny.training.splits import three_one_one

CONTEXT = 5  # objects, from which the bag of words predicts a sixth
EMBEDDING_STEPS = 1500
EXPECTATION_STEPS = 2500
BATCH = 256
NOISY_SHARE = 0.3  # of contexts, which get a random object, as the neighbours of a swap do
MIN_OBJECTS = 4
SWAPS = 5  # of each test scene


def rebuild(data: Path, output: Path, seed: int) -> list[Table]:
    hub.check_output(output)
    scenes = read_coco(data / "scenes" / "coco")
    model = learn_ordinary(
        names_in(scenes), [s for n, s in scenes.items() if three_one_one(n) != "test"], seed
    )
    tables = [swap_test(model, [s for n, s in scenes.items() if three_one_one(n) == "test"])]
    model.save(output)
    model_cards.write_scenes(output, tables)
    return tables


def names_in(scenes: Mapping[str, Scene]) -> list[str]:
    return sorted({thing.name for scene in scenes.values() for thing in scene})


def learn_ordinary(names: Sequence[str], scenes: Sequence[Scene], seed: int) -> SceneModel:
    torch.manual_seed(seed)
    model, vocabulary = SceneModel(names), Vocabulary(names)
    placed = [vocabulary.place(scene) for scene in scenes if len(scene) > 1]
    if not placed:
        raise BadInput("No everyday training scene has two objects or more.")
    present = torch.tensor(
        np.array([np.isin(range(len(names) + 1), [*s.kinds, len(names)]) for s in placed])
    ).float()
    model.together.copy_(present.T @ present)
    rows = [(*neighbours(scene, len(names)), scene.places, scene.kinds) for scene in placed]
    counts, near, places, kinds = (
        torch.from_numpy(np.concatenate(c)) for c in zip(*rows, strict=True)
    )
    # A crowd of thirty would otherwise outweigh ten small scenes.
    weights = (1 + counts.sum(1)) ** -0.5
    model.expectation.embeddings.copy_(_bag_of_words(counts, kinds, weights, seed))

    def loss_at(_: int) -> Tensor:
        batch = torch.multinomial(weights, BATCH, replacement=True)
        intruder = functional.one_hot(torch.randint(len(names), (BATCH,)), len(names))
        intruder = intruder * (torch.rand(BATCH, 1) < NOISY_SHARE)
        closeness = 1 + 2 * torch.rand(BATCH, 1) ** 2
        spots = places[batch]
        spots[::2, 0] = 1 - spots[::2, 0]  # mirrored
        logits = model.expectation(
            counts[batch] + intruder, near[batch] + closeness * intruder, spots
        )
        return functional.cross_entropy(logits, kinds[batch])

    parameters = list(model.expectation.train().parameters())
    steps = min(EXPECTATION_STEPS, max(200, len(kinds) // 8))
    optimise("Expectation", parameters, loss_at, steps=steps, rate=3e-3, seed=seed, decay=0.3)
    return model.eval()


def swap_test(model: SceneModel, scenes: Sequence[Scene]) -> Table:
    rng, size = np.random.default_rng(0), len(model.vocabulary)
    together = model.together.numpy()[:-1, :-1] + 0.1
    follows = together / together.diagonal()[:, None]
    hits: dict[str, list[float]] = {"chance": [], "co-occurrence counts": [], "incongruity": []}
    groups = []
    for number, scene in enumerate(s for s in scenes if len(s) >= MIN_OBJECTS):
        placed = model.vocabulary.place(scene)
        for _ in range(SWAPS):
            place = int(rng.integers(len(scene)))
            swapped = placed.swapped(place, (placed.kinds[place] + rng.integers(1, size)) % size)
            fits = (
                np.zeros(len(scene)),
                _own(neighbours(swapped, size)[0] @ follows, swapped),
                _own(model.expectation.chances(swapped), swapped),
            )
            for name, fit in zip(hits, fits, strict=True):
                hits[name].append((fit[place] == fit.min()) / (fit == fit.min()).sum())
            groups.append(str(number))
    rows: list[dict[str, Cell]] = [
        {
            "ranked_by": name,
            "swap_ranked_first": float(np.mean(found)),
            "interval": metrics.mean_interval(found, groups),
        }
        for name, found in hits.items()
    ]
    note = (
        f"{len(set(groups)):,} unseen scenes of {MIN_OBJECTS} objects or more, each {SWAPS} times "
        "with one object swapped for a random other kind. It says nothing of funniness."
    )
    return Table("A synthetic test: find the swapped object", rows, [note])


def _own(table: np.ndarray, scene: Placed) -> np.ndarray:
    return table[range(len(scene.kinds)), scene.kinds]


def _bag_of_words(counts: Tensor, kinds: Tensor, weights: Tensor, seed: int) -> Tensor:
    """Continuous bag of words: a few of an object's neighbours predict it. Rows of unit length."""
    size = counts.shape[1]
    embed, predict = nn.Embedding(size, WIDTH), nn.Linear(WIDTH, size)
    nn.init.normal_(embed.weight, std=0.02)

    def loss_at(_: int) -> Tensor:
        batch = torch.multinomial(weights, BATCH, replacement=True)
        context = torch.multinomial(counts[batch], CONTEXT, replacement=True)
        return functional.cross_entropy(predict(embed(context).mean(1)), kinds[batch])

    parameters = [*embed.parameters(), *predict.parameters()]
    steps = min(EMBEDDING_STEPS, max(200, len(kinds) // 8))
    optimise("Embeddings", parameters, loss_at, steps=steps, rate=3e-3, seed=seed, decay=0.1)
    return functional.normalize(embed.weight.detach())
