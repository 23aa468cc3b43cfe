import pytest
import torch

from funny.core.errors import FunnyError, ModelUnavailable
from funny.runtime import hardware
from funny.runtime.model_thread import in_turn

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


@pytest.mark.parametrize(("quota", "limits"), [(2, [2, 2]), (64, [])])
def test_threads_keep_to_a_containers_quota(monkeypatch, quota, limits):
    given = []
    monkeypatch.setattr(hardware.joblib, "cpu_count", lambda: quota)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 32)
    monkeypatch.setattr(torch, "set_num_threads", given.append)
    monkeypatch.setattr(hardware, "threadpool_limits", given.append)
    choose_device()
    assert given == limits


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("Tried to allocate 2 GiB"),
        RuntimeError("CUDA failed with error out of memory"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    ],
)
def test_a_full_gpu_gives_a_smaller_batch_or_a_clear_message(error):
    def doubled(most):
        def double(batch):
            if len(batch) > most:
                raise error
            return [2 * item for item in batch]

        return in_turn(lambda: list(hardware.in_batches(range(20), double)))

    def load():
        raise ModelUnavailable("The weights do not fit.") from error

    assert doubled(most=3) == list(range(0, 40, 2))
    for work in (lambda: doubled(most=0), lambda: in_turn(load)):
        with pytest.raises(FunnyError, match="The GPU is out of memory"):
            work()


def test_another_failure_is_not_blamed_on_the_gpu():
    def fail(_):
        raise RuntimeError("The shapes differ.")

    with pytest.raises(RuntimeError, match="shapes"):
        in_turn(lambda: list(hardware.in_batches(range(4), fail)))
