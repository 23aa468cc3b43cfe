import json
import pickle

import numpy as np
import pytest

from funny.core.errors import BadInput
from funny.corpora.segments import read_segments
from tests.support import written


def test_published_layouts(data, tmp_path):
    assert len(read_segments(data / "mustard", "mustard")) == 690
    assert len(read_segments(data / "formats" / "mhd_example.json.xz", "mhd")) == 400
    pickles = {
        "data_folds.pkl": {"train": [1], "dev": [], "test": [2]},
        "humor_label_sdk.pkl": {1: 1, 2: 0},
        "language_sdk.pkl": {
            n: {"punchline_sentence": "b", "context_sentences": ["a"]} for n in (1, 2)
        },
        "laughter/validation.pk": np.array([[1, 9, 1, 10.5, 12], [1, 9, 0, 20, 28]]),
    }
    for name, content in pickles.items():
        written(tmp_path / name, "").write_bytes(pickle.dumps(content))
    video = written(tmp_path / "episode" / "friends.s01e09.mkv", "x")
    assert [(s.label, s.split) for s in read_segments(tmp_path, "ur-funny")] == [
        (True, "train"),
        (False, "test"),
    ]
    assert [(s.file, s.start, s.end, s.split) for s in read_segments(tmp_path, "funnynet")] == [
        (video, 2.5, 10.5, "validation"),  # the 8 s before the laugh
        (video, 20, 28, "validation"),
    ]
    labels = written(
        tmp_path / "a.csv", "File;Start;End;Label\nepisode\\friends.s01e09.mkv;0:02,5;4;Yes\n"
    )
    assert [(s.file, s.start, s.label) for s in read_segments(labels, "csv")] == [
        (video, 2.5, True)
    ]


def test_the_published_folder_of_mhd_keeps_its_splits(tmp_path):
    turn = {"Dialog": "Hi.", "Dialog Start time": "00:00:01,0", "Dialog End time": "00:00:02:12"}
    dialogue = {"Dialog Turn 0": turn, "Episode ID": "S0406", "Ground Truth": 1}
    for name in ("train", "val", "test"):
        written(tmp_path / "DT_5" / f"{name}.json", json.dumps({"Dialog 1": dialogue}))
    found = read_segments(tmp_path, "mhd")
    assert sorted(s.split for s in found) == ["test", "train", "validation"]
    assert {(s.start, s.end, s.label) for s in found} == {(1, 2.5, True)}


def test_a_table_of_text_alone_loses_its_captions_and_keeps_its_order(tmp_path):
    rows = "Text;Label;Episode\nA set-up.;0;a\nOther.;no;b\nA punchline. (Laughter);1;a\n"
    found = read_segments(written(tmp_path / "a.csv", rows), "csv")
    assert [(s.file, s.text, s.context, s.label) for s in found] == [
        (None, "A set-up.", (), False),
        (None, "Other.", (), False),
        (None, "A punchline.", ("A set-up.",), True),
    ]


def test_without_episodes_a_repeated_text_stays_in_one_split(tmp_path):
    found = read_segments(written(tmp_path / "a.csv", "text,label\nHi!,1\nhi,0\nBye,0\n"), "csv")
    assert [s.group for s in found] == ["hi", "hi", "bye"] and not any(s.context for s in found)


@pytest.mark.parametrize(
    ("rows", "words"),
    [("text,label\n,1\n", "neither a file nor a text"), ("file,label\na.csv,1\n", "start and end")],
)
def test_a_bad_table_names_its_fault(tmp_path, rows, words):
    with pytest.raises(BadInput, match=words):
        read_segments(written(tmp_path / "a.csv", rows), "csv")


def test_meld_takes_its_labels_from_the_sitcom_corpus(tmp_path):
    said = [
        "Where did you leave the canoe?",
        "It\x92s in the bath, where it\x92s happy.",
        "Unheard.",
    ]
    header = "Utterance,Speaker,Dialogue_ID,Utterance_ID,Season,Episode,StartTime,EndTime"
    rows = [f'"{text}",Ana,7,{n},1,2,"0:00:0{n},0","0:00:0{n},9"' for n, text in enumerate(said)]
    written(tmp_path / "meld" / "dev_sent_emo.csv", "\n".join([header, *rows]))
    for number in range(3):
        written(tmp_path / "meld" / "dev_splits_complete" / f"dia7_utt{number}.mp4", "x")
    with pytest.raises(BadInput, match="sitcom-corpus"):
        read_segments(tmp_path / "meld", "meld")
    cues = f"1.0\n{said[0]}\n2.0\n3.0\nIt's in the bath,\n4.0\n4.0\nwhere it's happy.\n5.0\n"
    written(tmp_path / "sitcom-corpus" / "Friends.S01E02.merged", cues + "5.1\n**LOL**\n")
    assert [
        (s.file.name, s.label, s.context) for s in read_segments(tmp_path / "meld", "meld")
    ] == [
        ("dia7_utt0.mp4", False, ()),
        ("dia7_utt1.mp4", True, (said[0],)),
    ]
