import csv
import shutil

import numpy as np
import pytest
import transformers

from funny.core import sample
from funny.core.records import Line
from funny.runtime.downloads import fetch
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.scorer import Scorer
from funny.scoring.windows import Window
from funny.training import metrics
from funny.training.fusion import fit, fit_attention, fit_words
from tests.support import RELEASED, blank_frames, noise, sound_of, write_media, written

pytestmark = pytest.mark.models
TINY = {
    "hidden_size": 64,
    "num_hidden_layers": 4,
    "num_attention_heads": 2,
    "intermediate_size": 64,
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
    return folder


def test_from_a_folder_to_a_checkpoint_that_loads(episodes, tmp_path, command):
    arguments = ["train", episodes, "--epochs", 5, "--json", "-o"]
    status, (figures, change) = command(*arguments, tmp_path / "a")
    assert status == 0 and [row["model"] for row in figures["rows"][-2:]] == ["starting", "new"]
    changed = {row["figure"] for row in change["rows"]}
    assert {"accuracy", "F1", "AUC", "calibration error", "length error"} <= changed
    assert "was trained on Friends S01E01" in change["notes"][0]
    card = (tmp_path / "a" / "README.md").read_text()
    assert "Cultural bias" in card and str(tmp_path.parent) not in card
    assert Scorer.load(str(tmp_path / "a")).trained_on.has_name("Friends 1x01")
    assert command(*arguments, tmp_path / "b")[1] == [figures, change]
    assert "not empty" in command(*arguments, tmp_path / "a")[0]


def test_evaluation_has_baselines_subsets_and_ablations(episodes, command, monkeypatch):
    for module, name in (
        (fit, "END_TO_END"),
        (fit_words, "FROM_SCRATCH"),
        (fit_attention, "RECIPE"),
    ):
        monkeypatch.setattr(module, name, fit.Recipe(1, 1e-3, min_steps=3))
    _, tables = command("evaluate", episodes, "--ablations", "--json")
    names = {row.get("model") for table in tables for row in table["rows"]}
    assert {"always funny", "audio", "vision + text", "concatenation", "audio shuffled"} <= names
    assert {"without the contrastive loss", "a softmax per modality, as printed"} <= names
    assert "with the window ended 0.3 s earlier" in names


@pytest.mark.parametrize("text_model", ["Bert", "Llama"])
def test_the_papers_encoders_by_name(episodes, tmp_path, command, text_model):
    source = fetch("HuggingFaceTB/SmolLM2-135M-Instruct") if text_model == "Llama" else None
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
    assert 0 < moment.score < 1 and sum(part.shape in ((4, 66), (4, 68)) for part in tokens) == len(
        shapes
    )


def test_a_checkpoint_of_format_one_can_be_fine_tuned(episodes, tmp_path, command):
    options = ["--checkpoint", RELEASED / "checkpoint", "--epochs", 1, "-o", tmp_path / "new"]
    assert command("train", episodes, *options)[0] == 0
    assert Scorer.load(str(tmp_path / "new")).config.text_encoder == "FacebookAI/roberta-base"


def test_text_alone_trains_and_each_prediction_is_written(tmp_path, command):
    rows = [f"=Line number {n}.,{n % 2},{n // 4}" for n in range(16)]
    table = written(tmp_path / "a.csv", "\n".join(["text,label,episode", *rows]))
    assert command("train", table, "-o", tmp_path / "new", "--epochs", 1)[0] == 0
    options = ["--checkpoint", tmp_path / "new", "-o", tmp_path / "b.csv", "--json"]
    never, always, ours = command("evaluate", table, *options)[1][0]["rows"]
    assert never["calibration_error"] == always["calibration_error"] == 0.5
    with (tmp_path / "b.csv").open(encoding="utf-8-sig") as file:
        lines = list(csv.DictReader(file))
    assert [line["text"] for line in lines] == [f"'=Line number {n}." for n in range(16)]
    labels, scores = (np.array([float(x[name]) for x in lines]) for name in ("label", "score"))
    assert metrics.auc(labels > 0, scores, np.zeros(16)) == pytest.approx(ours["auc"], abs=0.02)
    assert {line["split"] for line in lines} <= {"train", "test"}
