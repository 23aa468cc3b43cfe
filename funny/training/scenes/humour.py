"""`funny train-scenes`: funniness and replacements from rated scenes, such as AVH and FOR."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from sklearn.svm import SVR
from torch import Tensor, nn
from torch.nn import functional

from funny.core.errors import BadInput
from funny.core.figures import Cell, Table
from funny.core.progress import track
from funny.files.tables import number, read_table
from funny.files.textfile import read_text
from funny.runtime import hub
from funny.scenes import features
from funny.scenes.features import Placed
from funny.scenes.layouts import MAX_DATASET_MB, Scene, Thing, from_abstract_scene
from funny.scenes.model import SceneModel
from funny.scenes.networks import WIDTH, Humour
from funny.training import model_cards
from funny.training.scenes.ordinary import learn_ordinary, names_in
from funny.training.splits import three_one_one

RATINGS, REPLACEMENTS = "ratings.csv", "replacements.csv"
MIN_SCENES = 50
EPOCHS, MIN_STEPS, BATCH = 15, 400, 64
TOP = 5

Pair = tuple[Placed, Placed]  # a scene, and the same with some objects replaced


@dataclass(frozen=True)
class Rated:
    scenes: Mapping[str, Scene]
    ratings: Mapping[str, float]  # the mean of each scene's
    plainer: Sequence[tuple[str, Scene]]  # a funny scene's id, and a version that is not funny


def read_rated(folder: Path) -> Rated:
    scenes: dict[str, Scene] = {}
    for file in sorted(folder.rglob("*.json")):
        try:
            content = json.loads(read_text(file, MAX_DATASET_MB))
        except ValueError:
            raise BadInput(f"{file.name} is not valid JSON.") from None
        for fields in content if isinstance(content, list) else [content]:
            things = from_abstract_scene(fields, file.name)
            scenes[str(fields.get("id", file.stem))] = things

    def scene_in(row: dict[str, str], where: str) -> str:
        if row["scene"] not in scenes:
            raise BadInput(f"{where}: no JSON file holds a scene with the id {row['scene']}.")
        return row["scene"]

    ratings = defaultdict(list)
    for where, row in read_table(folder / RATINGS, ("scene", "rating")):
        ratings[scene_in(row, where)].append(number(row["rating"], where))
    versions: dict[tuple[str, str], list[Thing]] = {}
    for where, row in read_table(folder / REPLACEMENTS, ("scene", "object", "replacement")):
        name, place = scene_in(row, where), number(row["object"], where)
        things = versions.setdefault((name, row.get("version", "")), list(scenes[name]))
        if place not in range(1, len(things) + 1) or not row["replacement"]:
            raise BadInput(f"{where}: give an object from 1 to {len(things)}, and its replacement.")
        things[int(place) - 1] = things[int(place) - 1].model_copy(
            update={"name": row["replacement"]}
        )
    if len(ratings) < MIN_SCENES:
        raise BadInput(f"{RATINGS} rates {len(ratings)} scenes; at least {MIN_SCENES} are needed.")
    means = {name: float(np.mean(values)) for name, values in ratings.items()}
    return Rated(scenes, means, [(name, things) for (name, _), things in versions.items()])


def train(folder: Path, output: Path, seed: int) -> list[Table]:
    hub.check_output(output)
    rated = read_rated(folder)
    middle = np.median(list(rated.ratings.values()))
    everyday = [
        scene
        for name, scene in rated.scenes.items()
        if three_one_one(name) == "train" and rated.ratings.get(name, middle) <= middle
    ]
    names = names_in({**rated.scenes, **{f" {n}": s for n, (_, s) in enumerate(rated.plainer)}})
    model = learn_ordinary(names, everyday, seed)
    humour, funniness = _fit_funniness(model, rated)
    pairs: dict[str, list[Pair]] = defaultdict(list)
    for name, plainer in rated.plainer:
        place = model.vocabulary.place
        pairs[three_one_one(name)].append((place(rated.scenes[name]), place(plainer)))
    if not pairs["train"] or not pairs["test"]:
        raise BadInput(f"{REPLACEMENTS} covers too few scenes to train and test on.")
    rows = []
    for direction, order in zip(Humour.DIRECTIONS, (1, -1), strict=True):
        training, test = (_objects(model, pairs[split], order) for split in ("train", "test"))
        networks = humour.which[direction], humour.replacement[direction]
        rows.append({"direction": direction} | _fit_alterations(*networks, training, test, seed))
    tables = [funniness, Table("Altering unseen scenes", rows)]
    model.humour = humour
    model.save(output)
    model_cards.write_scenes(
        output, tables, model_cards.provenance(folder, "", seed, from_scratch=True)
    )
    return tables


def _fit_funniness(model: SceneModel, rated: Rated) -> tuple[Humour, Table]:
    size, names = len(model.vocabulary), list(rated.ratings)
    rows = model.describe([model.vocabulary.place(rated.scenes[name]) for name in names])
    ratings, splits = (
        np.array(list(rated.ratings.values())),
        np.array(list(map(three_one_one, names))),
    )
    training, validation, test = (splits == split for split in ("train", "validation", "test"))
    kinds = np.repeat(["cardinality", "location", "embedding"], [size, 2 * size, WIDTH])
    spreads = {kind: rows[training][:, kinds == kind].var(0).sum() ** 0.5 for kind in set(kinds)}
    scale = np.array([3 * max(spreads[kind], 1e-2) for kind in kinds], np.float32)

    def errors(predicted: np.ndarray, chosen: np.ndarray) -> dict[str, Cell]:
        gaps = np.abs(predicted - ratings[chosen])
        relative = gaps / np.maximum(np.abs(ratings[chosen]), 1e-9)
        return {"mean_error": float(gaps.mean()), "relative_error": float(relative.mean())}

    table = [{"features": "none (the mean rating)"} | errors(ratings[training].mean(), test)]
    for chosen in track([*([kind] for kind in spreads), list(spreads)], "Funniness"):
        inputs = (rows / scale)[:, np.isin(kinds, chosen)]
        fitted = (SVR(C=c, gamma=1).fit(inputs[training], ratings[training]) for c in (0.3, 3, 30))
        best = max(fitted, key=lambda svr: svr.score(inputs[validation], ratings[validation]))
        table.append(
            {"features": " + ".join(sorted(chosen))} | errors(best.predict(inputs[test]), test)
        )
    humour = Humour(size, len(best.support_))
    learned = best.support_vectors_, scale, best.dual_coef_[0], best.intercept_[0]
    for name, values in zip(("supports", "scale", "duals", "intercept"), learned, strict=True):
        humour.get_buffer(name).copy_(torch.tensor(values))
    return humour, Table(f"Funniness of {test.sum():,} unseen scenes", sorted(table, key=str))


def _objects(model: SceneModel, pairs: Sequence[Pair], order: int) -> list[Tensor]:
    """Each object's features, whether it was replaced, and what it became."""
    rows = [
        (features.of_objects(before, model.embeddings), before.kinds != after.kinds, after.kinds)
        for before, after in (pair[::order] for pair in pairs)
    ]
    return [torch.from_numpy(np.concatenate(column)) for column in zip(*rows, strict=True)]


def _fit_alterations(
    which: nn.Module, replacement: nn.Module, training: list[Tensor], test: list[Tensor], seed: int
) -> dict[str, Cell]:
    torch.manual_seed(seed)
    inputs, replaced, kinds = training
    balance = 1 / replaced.long().bincount(minlength=2).clamp(min=1)
    _fit(which, inputs, replaced.long(), balance)
    _fit(replacement, inputs[replaced], kinds[replaced], None)
    commonest = kinds[replaced].bincount(minlength=TOP).topk(TOP).indices
    inputs, replaced, kinds = test
    with torch.no_grad():
        right = (which(inputs).argmax(1) == replaced).float()
        ranked = replacement(inputs[replaced]).argsort(1, descending=True)[:, :TOP]
    return {
        "which_object_balanced_accuracy": float(right[replaced].mean() + right[~replaced].mean())
        / 2,
        "replacement_in_top_5": float((ranked == kinds[replaced, None]).any(1).float().mean()),
        "five_commonest": float(torch.isin(kinds[replaced], commonest).float().mean()),
    }


def _fit(network: nn.Module, inputs: Tensor, targets: Tensor, weights: Tensor | None) -> None:
    """By plain SGD, at the paper's rate and momentum."""
    network.get_buffer("scale").copy_(inputs.std(0, correction=0) + 0.01)
    optimizer = torch.optim.SGD(network.parameters(), lr=0.01, momentum=0.9, weight_decay=1e-3)
    for _ in track(range(max(MIN_STEPS, EPOCHS * len(inputs) // BATCH)), "Perceptron"):
        batch = torch.randint(len(inputs), (BATCH,))
        optimizer.zero_grad()
        functional.cross_entropy(network(inputs[batch]), targets[batch], weights).backward()
        optimizer.step()
