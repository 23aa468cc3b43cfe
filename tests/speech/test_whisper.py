import pytest
import torch

from funny.runtime.model_thread import in_turn
from funny.speech.whisper import Whisper

pytestmark = pytest.mark.models


def test_loading_whisper_leaves_pytorch_its_threads():
    before = in_turn(torch.get_num_threads)
    in_turn(lambda: Whisper("openai/whisper-base"))
    assert in_turn(torch.get_num_threads) == before
