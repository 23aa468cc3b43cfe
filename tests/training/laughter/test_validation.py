import numpy as np
import pytest

from funny.laughter.network import APPLAUSE, LAUGHTER, OUTPUTS, RATE, LaughterConfig
from funny.training.laughter.validation import Trial, tuned

pytestmark = pytest.mark.models


def test_thresholds_are_chosen_to_leave_dialogue_alone():
    """A giggle in the dialogue is as strong as the faint laugh, so that laugh is given up."""
    curves, dialogue = np.zeros((2, 8 * RATE, OUTPUTS))
    curves[:RATE, LAUGHTER], curves[2 * RATE : 3 * RATE, LAUGHTER] = 0.95, 0.57
    curves[4 * RATE : 6 * RATE, APPLAUSE] = 0.32
    labels = curves > 0
    curves[6 * RATE :, APPLAUSE] = 0.27
    dialogue[:RATE, LAUGHTER] = 0.57
    start, mixtures = LaughterConfig(applause_threshold=0.5), [np.stack([curves, curves])]
    strict = tuned(start, Trial(mixtures, [labels], {"dialogue": [dialogue]}))
    assert 0.57 < max(strict.threshold, strict.peak_threshold) < 0.95
    assert strict.applause_threshold == 0.3
    free = tuned(start, Trial(mixtures, [labels], {"dialogue": [0 * dialogue]}))
    assert max(free.threshold, free.peak_threshold) < 0.57
