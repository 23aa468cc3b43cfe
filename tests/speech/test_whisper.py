from types import SimpleNamespace

import pytest
import torch

from funny.runtime.model_thread import in_turn
from funny.speech import whisper

pytestmark = pytest.mark.models


def test_loading_whisper_leaves_pytorch_its_threads():
    before = in_turn(torch.get_num_threads)
    in_turn(lambda: whisper.Whisper("openai/whisper-base"))
    assert in_turn(torch.get_num_threads) == before


@pytest.mark.parametrize(
    ("kind", "has_cublas", "expected"),
    [("cuda", True, True), ("cuda", False, False), ("cpu", True, False)],
)
def test_a_gpu_decodes_only_with_its_library(monkeypatch, kind, has_cublas, expected):
    def load(name):
        if not has_cublas:
            raise OSError(f"{name}: cannot open shared object file")

    monkeypatch.setattr(whisper, "device", lambda: torch.device(kind))
    monkeypatch.setattr(whisper, "ctypes", SimpleNamespace(CDLL=load))
    assert whisper._decodes_on_gpu() == expected
