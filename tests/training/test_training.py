import base64
import hashlib
import json
import os
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers

from funny.core import sample
from funny.core.errors import BadInput, ModelUnavailable
from funny.core.records import Line
from funny.core.settings import CHECKPOINTS, settings
from funny.corpora.segments import read_segments
from funny.laughter.detector import Detector
from funny.runtime.downloads import fetch
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.scorer import Scorer
from funny.scoring.windows import Window
from funny.training.laughter import own_labels
from funny.training.loop import SAVE_EVERY, optimise
from tests.support import blank_frames, mock_server, noise, sound_of, write_media, written

TINY = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}


@pytest.fixture(scope="module")
def episodes(tmp_path_factory):
    """The sketches stand in for a show, to exercise the code; what it learns is thrown away."""
    folder = tmp_path_factory.mktemp("episodes")
    for number, sketch in enumerate(sample.sketches().values(), 1):
        name = folder / f"Friends S01E0{number}" if number == 1 else folder / f"Own S01E0{number}"
        write_media(
            name.with_suffix(".mp4"), sound_of(sketch.request.file), frames=blank_frames(40)
        )
        shutil.copy(sketch.request.subtitles, name.with_suffix(".srt"))
        written(name.with_suffix(".txt"), "".join(f"{a}\t{b}\tlaugh\n" for a, b in sketch.laughs))
    return folder


def test_from_a_folder_to_a_checkpoint_that_loads(episodes, tmp_path, command):
    arguments = ["train", episodes, "--epochs", 5, "--json", "-o"]
    status, (figures, change) = command(*arguments, tmp_path / "a")
    assert status == 0 and [row["model"] for row in figures["rows"][-2:]] == ["starting", "new"]
    assert "was trained on Friends S01E01" in change["notes"][0]
    card = (tmp_path / "a" / "README.md").read_text()
    assert "Cultural bias" in card and str(tmp_path.parent) not in card
    assert Scorer.load(str(tmp_path / "a")).seen.has_name("Friends 1x01")
    assert command(*arguments, tmp_path / "b")[1] == [figures, change]
    assert "not empty" in command(*arguments, tmp_path / "a")[0]


def test_evaluation_has_baselines_subsets_and_ablations(episodes, command, monkeypatch):
    from funny.training.fusion import fit

    monkeypatch.setattr(fit, "FROM_SCRATCH", fit.Recipe(1, 1e-3, min_steps=3))
    _, tables = command("evaluate", episodes, "--ablations", "--json")
    names = {row.get("model") for table in tables for row in table["rows"]}
    assert {"always funny", "audio", "vision + text", "concatenation", "audio shuffled"} <= names
    assert {"without the contrastive loss", "a softmax per modality, as printed"} <= names


@pytest.mark.parametrize("text_model", ["Bert", "Llama"])
def test_the_papers_encoders_by_name(episodes, tmp_path, command, text_model):
    source = fetch(settings().llm_model) if text_model == "Llama" else None
    words = written(tmp_path / "vocab.txt", "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nthe\nyou\n")
    tokenizer = (
        transformers.AutoTokenizer.from_pretrained(source)
        if source
        else transformers.BertTokenizer(str(words))
    )
    tokenizer.save_pretrained(tmp_path / "text")
    shapes = {"text": (text_model, {"vocab_size": len(tokenizer)})}
    if text_model == "Bert":
        shapes["audio"] = "Hubert", {"conv_dim": [8] * 7, "num_conv_pos_embedding_groups": 2}
        shapes["vision"] = "VideoMAE", {"image_size": 32, "num_frames": 4}
    options = []
    for sense, (name, extras) in shapes.items():
        config = getattr(transformers, f"{name}Config")(**TINY, **extras)
        getattr(transformers, f"{name}Model")(config).save_pretrained(tmp_path / sense)
        options += [f"--{sense}-encoder", tmp_path / sense]
    assert command("train", episodes, "-o", tmp_path / "new", "--epochs", 1, *options)[0] == 0
    scorer = Scorer.load(str(tmp_path / "new"))
    window = Window(2, noise(2), {1: np.zeros((140, 140, 3), np.uint8)})
    ((moment, tokens),) = scorer.score([Line(0, 2, "the end")], [window], [], FeatureCache())
    assert 0 < moment.score < 1 and sum(part.shape in ((4, 32), (4, 34)) for part in tokens) == len(
        shapes
    )


def test_the_detector_learns_from_audacity_labels(episodes, tmp_path, command, monkeypatch):
    monkeypatch.setattr(own_labels, "STEPS", 60)
    status, (table,) = command(
        "train-laughter", episodes, "-o", tmp_path / "a", "--from-scratch", "--json"
    )
    assert (
        status == 0 and table["rows"][1]["detector"] == "new" and table["rows"][1]["time_f1"] > 0.8
    )
    assert Detector.load(str(tmp_path / "a")).config.layers == 4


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


def test_published_layouts(data, tmp_path):
    assert len(read_segments(data / "mustard", "mustard")) == 690
    assert len(read_segments(data / "formats" / "mhd_example.json.xz", "mhd")) == 400
    pickles = {
        "data_folds.pkl": {"train": [1], "dev": [], "test": [2]},
        "humor_label_sdk.pkl": {1: 1, 2: 0},
        "language_sdk.pkl": {
            n: {"punchline_sentence": "b", "context_sentences": ["a"]} for n in (1, 2)
        },
        "laughter/a.pk": np.array([[1, 9, 1, 2.5, 10.5]]),
    }
    for name, content in pickles.items():
        written(tmp_path / name, "").write_bytes(pickle.dumps(content))
    video = written(tmp_path / "episode" / "friends.s01e09.mkv", "x")
    assert [(s.label, s.split) for s in read_segments(tmp_path, "ur-funny")] == [
        (True, "train"),
        (False, "test"),
    ]
    (segment,) = read_segments(tmp_path, "funnynet")
    assert (segment.file, segment.start, segment.end, segment.split) == (video, 2.5, 10.5, "test")
    labels = written(
        tmp_path / "a.csv", "File;Start;End;Label\nepisode\\friends.s01e09.mkv;0:02,5;4;Yes\n"
    )
    assert [(s.file, s.start, s.label) for s in read_segments(labels, "csv")] == [
        (video, 2.5, True)
    ]


def test_no_pickle_runs_code(tmp_path):
    class Writes:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    for name in ("data_folds.pkl", "pytorch_model.bin"):
        (tmp_path / name).write_bytes(pickle.dumps(Writes()))
    shutil.copy(CHECKPOINTS / "fusion" / "config.json", tmp_path)
    with pytest.raises(BadInput):
        read_segments(tmp_path, "ur-funny")
    with pytest.raises(ModelUnavailable):
        Scorer.load(str(tmp_path))
    assert not (tmp_path / "ran").exists()


def test_pushing_to_a_hub_and_loading_by_name(tmp_path):
    stored, created, commit = {}, [], "a" * 40

    def hub(method, path, headers, body):
        path = path.partition("?")[0]
        if path.endswith("/repos/create"):
            created.append(json.loads(body))
            return 200, {"url": f"http://{headers['host']}/me/jokes"}
        if "/preupload/" in path:
            files = json.loads(body)["files"]
            return 200, {
                "files": [
                    {"path": f["path"], "uploadMode": "regular", "shouldIgnore": False}
                    for f in files
                ]
            }
        if "/commit/" in path:
            files = (
                row["value"] for row in map(json.loads, body.splitlines()) if row["key"] == "file"
            )
            stored.update({file["path"]: base64.b64decode(file["content"]) for file in files})
            return 200, {
                "commitUrl": f"http://{headers['host']}/me/jokes/commit/{commit}",
                "commitOid": commit,
            }
        digests = {name: hashlib.sha1(content).hexdigest() for name, content in stored.items()}
        if "/tree/" in path:
            return 200, [
                {"type": "file", "path": n, "size": len(stored[n]), "oid": d}
                for n, d in digests.items()
            ]
        if "/resolve/" in path:
            name = path.rpartition("/")[2]
            return 200, stored[name], {"ETag": digests[name], "X-Repo-Commit": commit}
        return 200, {
            "id": "me/jokes",
            "sha": commit,
            "siblings": [{"rfilename": n} for n in stored],
        }

    folder = shutil.copytree(CHECKPOINTS / "fusion", tmp_path / "own")
    written(folder / "notes.txt", "private")
    code = f"""from funny.training.publish import push; from pathlib import Path
from funny.scoring.scorer import Scorer
push(Path({str(folder)!r}), "me/jokes", public=False)
print(Scorer.load("me/jokes").encoders.text_key)"""
    with mock_server(hub) as url:
        variables = {
            "HF_ENDPOINT": url,
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_TOKEN": "hf_test",
        }
        variables |= {"HF_HUB_DISABLE_XET": "1"}
        printed = subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | variables, text=True
        )
    assert printed.strip() == Scorer.load(str(folder)).encoders.text_key
    assert "notes.txt" not in stored and "README.md" in stored
    assert created[0].get("private") or created[0].get("visibility") == "private"
