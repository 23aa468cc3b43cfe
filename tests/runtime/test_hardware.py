import pytest
import torch

from funny.core.errors import FunnyError
from funny.runtime import hardware

pytestmark = pytest.mark.models

choose_device = hardware.device.__wrapped__  # The tests that follow keep the real device.


@pytest.fixture
def gpu(monkeypatch):
    def install(capability):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_100", "sm_70", "sm_90a"])
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "GTX 1080")

    return install


@pytest.mark.parametrize(("capability", "kind"), [((6, 1), "cpu"), ((7, 0), "cuda")])
def test_an_old_gpu_is_left_unused_with_a_message(gpu, configure, caplog, capability, kind):
    configure(device="auto")
    gpu(capability)
    assert choose_device().type == kind
    assert ("GTX 1080 is too old" in caplog.text) == (kind == "cpu")


def test_asking_for_an_old_gpu_is_an_error(gpu, configure):
    configure(device="cuda")
    gpu((6, 1))
    with pytest.raises(FunnyError, match="too old"):
        choose_device()
