import subprocess
import sys

import pytest

from funny.core import sample
from funny.media.recording import Workspace
from funny.pipeline import clip_cache

pytestmark = pytest.mark.models


def test_the_examples_open_without_any_model(tmp_path, configure):
    configure(cache_dir=tmp_path)
    assert all(map(clip_cache.sketch_is_ready, sample.sketches().values()))
    code = """import sys; from funny.core import sample; from funny.pipeline import clip_cache
clip = clip_cache.sketch_clip(sample.sketches()["open-mic"])
print(clip.preview.exists(), len(clip.tokens) > 5, "torch" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True True False\n"


def test_a_shipped_example_is_what_an_analysis_gives(shelf, tmp_path):
    """If this fails, run `funny rebuild-examples`."""
    fresh = clip_cache.analysed(sample.sketches()["the-shelf"], Workspace(tmp_path)).analysis
    assert fresh.notes == shelf.analysis.notes
    for ours, shipped in zip(fresh.moments, shelf.analysis.moments, strict=True):
        assert ours.text == shipped.text and ours.score == pytest.approx(shipped.score, abs=0.05)
        assert ours.heard_laugh_seconds == pytest.approx(shipped.heard_laugh_seconds, abs=0.1)
