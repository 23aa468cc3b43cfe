import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from funny.core import intervals, sample
from funny.core.records import Request
from funny.laughter import detector as detector_module
from funny.laughter import load_detector
from funny.laughter.detector import Detector, applause_spans, laugh_spans
from funny.laughter.network import APPLAUSE, RATE, Head, LaughterConfig
from funny.media.recording import Recording, temporary_workspace
from funny.training import metrics
from funny.training.laughter import generated
from tests.support import SKETCH, noise, sound_of, write_media, written

pytestmark = pytest.mark.models


def curve(*stretches):
    """From (seconds, value) pairs."""
    return np.concatenate([np.full(round(seconds * RATE), value) for seconds, value in stretches])


def hear(samples, detector=None):
    detector = detector or load_detector()
    return detector.summarise(detector.curves_of(samples))


def test_a_laugh_must_be_long_enough_and_reach_the_peak():
    config = LaughterConfig(threshold=0.4, peak_threshold=0.8)
    faint, brief, rising = [(1, 0.6)], [(0.2, 0.9)], [(1, 0.5), (0.2, 0.9)]
    laughter = curve(*faint, (1, 0), *brief, (0.8, 0), *rising)
    assert laugh_spans(laughter, config) == [(3, 4.2)]
    assert laugh_spans(laughter, replace(config, peak_threshold=0)) == [(0, 1), (3, 4.2)]


def test_applause_bridges_a_lull_and_is_more_than_a_few_claps():
    clapping = curve((0.6, 0.9), (1.4, 0), (1, 0.9), (0.4, 0.2), (1, 0.9))
    curves = np.zeros((len(clapping), 3))
    curves[:, APPLAUSE] = clapping
    assert applause_spans(curves, LaughterConfig(applause_threshold=0.5)) == [(2, 4.4)]


def test_a_checkpoint_of_format_1_gives_what_it_gave_and_no_applause(tmp_path):
    config = {"kind": "funny-laughter", "format_version": 1, "encoder": "openai/whisper-base"}
    config |= {"layers": 2, "encoder_width": 512, "width": 4, "threshold": 0.4}
    config |= {"side_weight": 0.5, "join_seconds": 0.1, "min_seconds": 0.4}
    weights = Head(LaughterConfig(width=4)).state_dict()
    weights["classify.weight"] = torch.zeros(2, 4)
    weights["classify.bias"] = torch.tensor([0.45, 0.9]).logit()
    written(tmp_path / "config.json", json.dumps(config))
    save_file(weights, tmp_path / "model.safetensors")
    detector = Detector.load(str(tmp_path))
    heard = hear(noise(2), detector)
    assert [(x.start, x.end, x.confidence) for x in heard.laughs] == [(0, 2, 0.45)]
    assert (heard.speech, heard.applause) == (((0, 2),), ())
    assert (heard.curve, heard.speech_curve) == ((0.45,) * 20, (0.9,) * 20)
    detector.save(tmp_path / "again")
    assert hear(noise(2), Detector.load(str(tmp_path / "again"))) == heard


def test_chunks_add_up_to_the_whole(tmp_path, monkeypatch):
    detector = load_detector()
    with temporary_workspace() as workspace:
        file = write_media(tmp_path / "a.wav", sound_of(SKETCH, 0, 11))
        recording = Recording(Request(file), workspace)
        (whole,) = detector.hear(recording)
        monkeypatch.setattr(detector_module, "CHUNK_SECONDS", detector_module.STEP_SECONDS)
        chunks = list(detector.hear(recording))
    assert [len(chunk) for chunk in chunks] == [8 * RATE, 3 * RATE]
    assert np.concatenate(chunks) == pytest.approx(whole, abs=0.05)


@pytest.mark.parametrize("slug", sample.sketches())
def test_every_laugh_in_a_sketch_is_heard_and_none_is_applause(slug):
    sketch = sample.sketches()[slug]
    heard = hear(sound_of(sketch.request.file))
    assert metrics.f1(metrics.event_counts(heard.laughter, sketch.laughs)) == 1
    assert heard.applause == ()


def test_applause_after_a_line_is_not_laughter():
    clapping = 0.05 * generated.applause(np.random.default_rng(99), 4)
    heard = hear(np.concatenate([sound_of(SKETCH, 0, 3), clapping, noise(1, 0.001)]))
    assert list(heard.applause) == [pytest.approx((3, 7), abs=0.4)]
    assert heard.laughs == ()
    assert intervals.total(intervals.within(heard.speech, 3.3, 8)) == 0
