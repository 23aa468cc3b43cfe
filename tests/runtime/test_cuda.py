"""Each model on a GPU against the same command on the CPU."""

import json
import os
import subprocess
import sys

import pytest
import torch

from tests.support import SKETCH, SUBTITLES

pytestmark = [
    pytest.mark.models,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device"),
]


def on_both(*arguments):
    def run(device):
        variables = {"FUNNY_DEVICE": device, "FUNNY_WHISPER_MODEL": "openai/whisper-base"}
        command = [sys.executable, "-m", "funny", *arguments, "--json"]
        return json.loads(subprocess.check_output(command, env=os.environ | variables))

    return run("cuda"), run("cpu")


def assert_close(pair, rows, field, slack):
    gpu, cpu = ([row[field] for row in result[rows]] for result in pair)
    assert cpu and gpu == pytest.approx(cpu, abs=slack), field


def test_cuda_agrees_on_scores_alignment_and_the_llm():
    pair = on_both("analyze", SKETCH, "--subtitles", SUBTITLES, "--precise", "--llm")
    for field, slack in (("score", 0.03), ("llm_score", 0.1), ("start", 0.1), ("end", 0.1)):
        assert_close(pair, "moments", field, slack)


def test_cuda_agrees_on_laughs_and_words():
    pair = on_both("analyze", SKETCH)
    assert_close(pair, "laughs", "start", 0.1)
    gpu, cpu = ({word for m in one["moments"] for word in m["text"].split()} for one in pair)
    assert len(gpu & cpu) > 0.9 * len(cpu)


def test_cuda_agrees_on_smiles(data):
    pair = on_both("smile", data / "faces" / "crying-then-smiling.mp4")
    assert_close(pair, "timeline", "smile", 0.05)


def test_cuda_agrees_on_scenes(data, tmp_path):
    import av

    with av.open(data / "faces" / "crying-then-smiling.mp4") as video:
        next(video.decode(video=0)).to_image().save(picture := tmp_path / "a.png")
    pair = on_both("scene", picture)
    assert_close(pair, "objects", "name", 0)
    assert_close(pair, "objects", "incongruity", 0.02)
