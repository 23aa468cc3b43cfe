import pytest
import torch

from funny.training.loop import SAVE_EVERY, optimise

pytestmark = pytest.mark.models


def test_a_killed_run_ends_where_an_unbroken_one_does(tmp_path):
    def run(state, dies_at=None):
        weight = torch.zeros(3, requires_grad=True)

        def loss_at(step):
            if step == dies_at:
                raise KeyboardInterrupt
            return (weight - torch.rand(3)).square().sum()

        optimise("", [weight], loss_at, steps=2 * SAVE_EVERY, rate=0.01, seed=0, state=state)
        return weight

    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "state", dies_at=SAVE_EVERY + 5)
    assert torch.equal(run(tmp_path / "state", dies_at=0), run(None))
