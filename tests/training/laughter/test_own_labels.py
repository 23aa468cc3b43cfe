import pytest

from funny.core import sample
from funny.laughter import load_detector
from funny.laughter.detector import Detector
from funny.training.laughter import own_labels
from tests.support import sound_of, write_media, written

pytestmark = pytest.mark.models


def test_the_detector_learns_from_audacity_labels(tmp_path, command, monkeypatch):
    """The sketches stand in for a show, to exercise the code; what it learns is thrown away."""
    for slug, sketch in sample.sketches().items():
        labels = "".join(f"{start}\t{end}\tlaugh\n" for start, end in sketch.laughs)
        written(tmp_path / "show" / f"{slug}.txt", labels)
        write_media(tmp_path / "show" / f"{slug}.wav", sound_of(sketch.request.file))
    monkeypatch.setattr(own_labels, "STEPS", 60)
    output = tmp_path / "new"
    status, (table,) = command(
        "train-laughter", tmp_path / "show", "-o", output, "--from-scratch", "--json"
    )
    assert status == 0
    assert table["rows"][1]["detector"] == "new" and table["rows"][1]["time_f1"] > 0.8
    config = Detector.load(str(output)).config
    assert config.applause_threshold == load_detector().config.applause_threshold
    assert "Trained from scratch on `show`" in (output / "README.md").read_text()
