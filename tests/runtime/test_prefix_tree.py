import pytest
import torch
import transformers

from funny.runtime import int8
from funny.runtime.prefix_tree import PrefixTree

pytestmark = pytest.mark.models
HEAD, A, B, C = (1, 2, 3), (4, 5), (6, 7, 8, 9), (10,)
PATHS = [(HEAD, A), (HEAD, A, B), (HEAD, C), (HEAD, A, C), (HEAD, A, B, C)]


@pytest.fixture
def model():
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 4, "vocab_size": 11}
    config = transformers.LlamaConfig(num_hidden_layers=3, num_key_value_heads=2, **sizes)
    return transformers.LlamaForCausalLM(config).eval().requires_grad_(False)


@pytest.mark.parametrize("spare_tokens", [0, 100])
def test_each_path_gets_what_it_would_alone_in_any_order(model, spare_tokens):
    alone = {
        path: model(torch.tensor([sum(path, ())]), output_hidden_states=True).hidden_states[2][
            0, -1
        ]
        for path in PATHS
    }
    tree = PrefixTree(model, [2], lambda layers: layers[0][-1], spare_tokens)
    for paths in (PATHS[2:3], PATHS[::-1], PATHS[3:4], PATHS):
        for path, state in zip(paths, tree.read(paths), strict=True):
            assert torch.allclose(state, alone[path], atol=1e-5)
    assert tree.cache.get_seq_length() == len(HEAD + A + B + 3 * C)  # Each was read once.


def test_a_failure_midway_leaves_it_usable(model):
    tree = PrefixTree(model, [3], lambda layers: layers[0][-1], 100)
    hook = model.model.layers[1].register_forward_hook(lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        tree.read(PATHS)
    hook.remove()
    fresh = PrefixTree(model, [3], tree.summarise, 100)
    assert torch.equal(*(torch.stack(one.read(PATHS)) for one in (tree, fresh)))


@pytest.mark.parametrize(
    "kernel", sorted({int8.kernel(), "float", int8.kernel().replace("vnni", "onednn")})
)
def test_int8_keeps_the_product_although_one_input_is_huge(kernel, monkeypatch):
    monkeypatch.setattr(int8, "kernel", lambda: kernel)
    torch.manual_seed(0)
    weights, inputs = torch.randn(96, 256), torch.randn(1, 9, 256)
    inputs[..., 5], weights[:, 5] = 60, 0
    layer, exact = int8.Int8Linear(*int8.quantised(weights)), inputs @ weights.T
    assert (layer(inputs) - exact).norm() < 0.07 * exact.norm()
    assert torch.equal(layer(inputs[:, :4]), layer(inputs)[:, :4])
