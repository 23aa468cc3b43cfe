import os
import pickle
import shutil

import pytest

from funny.core.errors import BadInput, ModelUnavailable
from funny.core.settings import CHECKPOINTS
from funny.corpora.segments import read_segments
from funny.scoring.scorer import Scorer

pytestmark = pytest.mark.models


def test_no_pickle_runs_code(tmp_path):
    class Writes:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    for name in ("data_folds.pkl", "pytorch_model.bin"):
        (tmp_path / name).write_bytes(pickle.dumps(Writes()))
    shutil.copy(CHECKPOINTS / "fusion" / "config.json", tmp_path)
    with pytest.raises(BadInput):
        read_segments(tmp_path, "ur-funny")
    with pytest.raises(ModelUnavailable):
        Scorer.load(str(tmp_path))
    assert not (tmp_path / "ran").exists()
