import pytest
import torch
from transformers import WhisperFeatureExtractor, WhisperModel

from funny.core.errors import ModelUnavailable
from funny.core.settings import CHECKPOINTS
from funny.runtime import hub, whisper_encoder
from tests.support import RATE, SKETCH, sound_of

pytestmark = pytest.mark.models
NAME = "openai/whisper-base"


@pytest.mark.parametrize(("kernel", "slack"), [("float", 1e-3), ("onednn", 0.05)])
def test_it_gives_what_transformers_does(monkeypatch, kernel, slack):
    if kernel == "onednn" and not whisper_encoder.int8.is_fast():
        kernel = "float"
    monkeypatch.setattr(whisper_encoder.int8, "kernel", lambda: kernel)
    monkeypatch.setattr(whisper_encoder, "device", lambda: torch.device("cpu"))
    monkeypatch.setattr(whisper_encoder, "encoder_dtype", lambda: torch.float32)
    monkeypatch.setattr(whisper_encoder, "has_cpu_bfloat16", lambda: False)
    sound = sound_of(SKETCH, 0, 30)
    sound = torch.nn.functional.pad(torch.from_numpy(sound), (0, 30 * RATE - len(sound))).numpy()
    mel = WhisperFeatureExtractor()(sound, sampling_rate=RATE, return_tensors="pt").input_features
    model = hub.load_backbone(WhisperModel, NAME, dtype=torch.float32, encoder_layers=2).cpu()
    expected = model.encoder(mel).last_hidden_state
    encoder = whisper_encoder.SoundEncoder(NAME, 2)
    found = encoder.final_norm(encoder(sound[None])[-1])
    assert (found - expected).norm() < slack * expected.norm()


def test_another_kind_of_model_is_refused():
    with pytest.raises(ModelUnavailable, match="could not be loaded as a Whisper model"):
        whisper_encoder.SoundEncoder(str(CHECKPOINTS / "smile"))
