import pytest

from funny.core.errors import ModelUnavailable

pytestmark = pytest.mark.models


def test_each_kind_of_checkpoint_has_its_own_versions(tmp_path):
    import torch

    from funny.runtime import hub

    def load(build, kind="toy", newest=2):
        return hub.load_checkpoint(str(tmp_path), kind, build, newest=newest)

    for version in (1, 2):
        hub.write_checkpoint(tmp_path, "toy", {"size": 3}, {"w": torch.ones(3)}, version=version)
        found = load(lambda c: (c.version, c.config, c.weights["w"].tolist()))
        assert found == (version, {"size": 3}, [1, 1, 1])
    with pytest.raises(ModelUnavailable, match="upgrade"):
        load(repr, newest=1)
    with pytest.raises(ModelUnavailable, match="not a other checkpoint"):
        load(repr, kind="other")
    with pytest.raises(ModelUnavailable, match="do not fit"):
        load(lambda c: torch.nn.Linear(1, 1).load_state_dict(c.weights))


def test_a_backbone_takes_no_code_from_the_hub():
    from transformers import AutoModel

    from funny.runtime import hub

    assert not hub.load_backbone(AutoModel, "facebook/dinov2-small").use_kernels
