import random

import pytest
from sklearn.feature_extraction import FeatureHasher

from funny.scoring import phrases

pytestmark = pytest.mark.models


def test_the_buckets_are_those_that_stored_checkpoints_were_trained_with():
    rng = random.Random(0)
    passages = [
        [rng.choices(range(50_000), k=rng.randint(1, 30)) for _ in range(rng.randint(1, 4))]
        for _ in range(300)
    ]
    hasher = FeatureHasher(phrases.BUCKETS, alternate_sign=False)
    difference = phrases.features(passages) - hasher.transform(map(phrases._named, passages))
    assert abs(difference).max() < 1e-12
