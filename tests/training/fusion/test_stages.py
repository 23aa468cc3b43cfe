"""The recipe on made-up tokens with planted effects. No encoder is loaded."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import special, stats

from funny.scoring.config import CUES, HINTS, TOKENS, FusionConfig
from funny.scoring.shapley import shapley_values
from funny.training import metrics
from funny.training.fusion import fit, fit_words, stages
from funny.training.fusion.ablations import RIVALS, CrossValidation
from funny.training.fusion.calibration import calibrate
from funny.training.fusion.examples import Example, batch_of

pytestmark = pytest.mark.models
CONFIG = FusionConfig(text_width=4, width=16)
RECIPE = fit.Recipe(epochs=8, rate=5e-3, batch=128)


def made_up(count, seed):
    """Words matter most, sound a little, and the picture not at all."""
    rng, examples = np.random.default_rng(seed), []
    for number in range(count):
        audio, vision = rng.standard_normal((2, TOKENS, CUES), np.float32)
        words = rng.standard_normal((TOKENS, 4 + HINTS), np.float32)
        audio[:, -1] = vision[:, -1] = 1
        label = rng.random() < special.expit(1.5 * words[0, 0] + 0.7 * audio[1, 1] - 1)
        examples.append(
            Example(str(number % 8), label, audio=[audio], vision=[vision], words=words)
        )
    return examples


@pytest.fixture(scope="module")
def fusion():
    training = made_up(3000, 0)
    return stages.trained(
        stages.untrained(CONFIG, training, 0), training, made_up(1500, 1), RECIPE, 0
    )


def test_a_useful_modality_earns_a_vote_and_a_useless_one_does_not(fusion):
    test = made_up(3000, 2)
    labels = np.array([example.label for example in test])
    words, fused = (
        metrics.auc(labels, fit.predict(fusion, test, part)[0], np.zeros(len(test)))
        for part in (["text"], ["audio", "vision", "text"])
    )
    assert fused > words + 0.01
    assert fusion.audio.weight.abs().argmax() == CUES + 1
    assert fusion.vision.weight.norm() < 0.1 * fusion.audio.weight.norm()


@torch.no_grad()
def test_attention_follows_the_effect(fusion):
    batch = batch_of(fusion.config, made_up(300, 3))
    shares, effects = (
        fusion(batch).shares,
        shapley_values(fusion, batch, fusion.config.threshold).abs(),
    )
    effects /= effects.sum(1, keepdim=True)
    assert (shares - effects).abs().mean() < 0.03 and shares[:, 1].mean() < 0.03
    assert stats.spearmanr(shares[:, 0], effects[:, 0]).statistic > 0.9


def test_having_sound_and_a_picture_does_not_raise_the_mean_score(fusion):
    test = made_up(3000, 4)
    assert (
        abs(np.mean(fit.predict(fusion, test)[0] - fit.predict(fusion, test, ["text"])[0])) < 0.05
    )


def test_calibration_mends_an_overconfident_network():
    training = [replace(e, audio=(None,), vision=(None,)) for e in made_up(2000, 5)]
    fusion, test = stages.untrained(CONFIG, training, 0), made_up(4000, 6)
    fit_words.fit_words(fusion.text, training, RECIPE, 0)
    fusion.text.slope[0], fusion.text.shift[0] = 3, 4

    def error():
        scores = special.expit(fit.predict(fusion, test, ["text"])[0])
        return metrics.calibration_error(np.array([example.label for example in test]), scores)

    calibrate(fusion, training[:50], training)  # too few to go by
    assert error() > 0.15 and fusion.config.threshold == pytest.approx(0.33, abs=0.03)
    calibrate(fusion, made_up(3000, 7), training)
    assert error() < 0.03 and 0.2 < fusion.config.threshold < 0.45


def test_no_network_in_a_fold_learns_from_its_episodes_in_the_background(monkeypatch):
    examples, learned = made_up(64, 8), []
    monkeypatch.setattr(fit, "descend", lambda _, __, rows, *___: learned.append(rows))
    folds = CrossValidation(CONFIG, examples, examples, rivals=True).folds
    held_out = [{example.group for example in fold.examples} for fold in folds]
    assert len(learned) > len(folds) * len(RIVALS)
    for rows in learned:
        assert any(groups.isdisjoint(row.group for row in rows) for groups in held_out)
