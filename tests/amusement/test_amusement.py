import io
import json
import math
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from funny.amusement import reaction, stimulus, study, wordnet
from funny.amusement.trials import read_trials
from funny.core.errors import BadInput
from funny.files.archives import members
from funny.training.splits import three_one_one
from tests.support import need, noise, write_media, written

QUICK = study.Effort(permutations=19, candidates=1)


@pytest.fixture(autouse=True)
def fewer_folds(monkeypatch):
    monkeypatch.setattr(study, "FOLDS", 3)


@pytest.fixture(scope="module")
def portraits(data):
    """Unseen photographs, by whether they smile."""
    found = {True: [], False: []}
    for file, content in members(
        data / "faces" / "genki.tar", lambda f: three_one_one(f.name) == "test"
    ):
        found[file.parent.name == "smile"].append(Image.open(io.BytesIO(content)).convert("RGB"))
    return found


@pytest.fixture
def nouns(configure):
    need((folder := Path("/usr/share/wordnet")).is_dir(), "wordnet-base is not installed")
    configure(wordnet=folder)
    return wordnet.load()


def generated_trials(effect, separator=","):
    rng, rows = np.random.default_rng(0), ["Participant,Trial,Bin,Rating,Smile,Movement"]
    for person in range(12):
        before, scale = 0, rng.uniform(10, 100)
        for trial in range(18):
            amused = rng.random()
            for part, signal in (("start", before), ("end", amused)):
                smile = effect * signal + rng.normal(0, 0.2)
                rows.append(
                    f"P{person},{trial},{part},{scale * amused:.2f},{smile:.3f},{rng.random():.3f}"
                )
            before = amused
    text = "\n".join(rows)
    return text if separator == "," else text.replace(",", separator).replace(".", ",")


@pytest.mark.models
def test_unseen_smiles_through_the_command(portraits, tmp_path, command):
    labelled = [(label, picture) for label, pictures in portraits.items() for picture in pictures]
    for number, (_, picture) in enumerate(labelled):
        picture.save(tmp_path / f"{number}.png")
    _, results = command("smile", *(tmp_path / f"{n}.png" for n in range(len(labelled))), "--json")
    right = [
        r["smile_share"] == label
        for r, (label, _) in zip(results, labelled, strict=True)
        if r["smile_share"] is not None
    ]
    assert len(right) >= 0.9 * len(labelled) and np.mean(right) >= 0.92


@pytest.mark.models
def test_videos_with_a_face_and_without(data, command):
    names = ("crying-then-smiling", "face-then-none", "no-face")
    _, (smiling, leaving, nobody) = command(
        "smile", *(data / "faces" / f"{n}.mp4" for n in names), "--json"
    )
    curve = reaction.Reaction([reaction.Point(**point) for point in smiling["timeline"]])
    assert curve.share(12) > 0.7 > 0.4 > curve.share(0, 8)
    assert leaving["timeline"][0]["smile"] is not None and leaving["timeline"][-1]["smile"] is None
    assert nobody["smile_share"] is None and "No face" in nobody["notes"][0]


@pytest.mark.models
def test_a_rotation_tag_several_faces_and_no_picture(portraits, tmp_path, command):
    face, exif = portraits[True][0], Image.Exif()
    exif[0x0112] = 6
    face.rotate(90, expand=True).save(tmp_path / "phone.jpg", exif=exif)
    both = Image.new("RGB", (420, 240))
    both.paste(face.resize((240, 240)))
    both.paste(portraits[False][0].resize((170, 170)), (245, 20))
    both.save(tmp_path / "both.png")
    files = tmp_path / "phone.jpg", tmp_path / "both.png", write_media(tmp_path / "a.wav", noise(1))
    _, (phone, crowd, sound) = command("smile", *files, "--json")
    assert phone["smile_share"] == crowd["smile_share"] == 1
    assert crowd["notes"] == [reaction.SEVERAL_FACES] and "no picture" in sound["error"]


def test_frames_without_a_face_are_missing_not_unsmiling():
    smiles = [0.9, None, 0.1, 0.9, None, None, 0.9]
    found = reaction.Reaction([reaction.Point(time, smile) for time, smile in enumerate(smiles)])
    assert found.share() == 0.75
    assert list(found.parts(6).values()) == [1, 0.5, None, 1]


def test_wordnet_from_an_archive(nouns, tmp_path):
    with zipfile.ZipFile(file := tmp_path / "wordnet.zip", "w") as archive:
        for name in wordnet.FILES:
            archive.writestr(f"wordnet/{name}", nouns.files[name].replace(b"\n", b"\r\n"))
    packed = wordnet.WordNet(file)
    assert round(packed.similarity(packed.sense("dog"), packed.sense("cat")), 3) == 0.857


def test_wu_palmer(nouns):
    assert round(nouns.similarity(nouns.sense("Dogs"), nouns.sense("cat")), 3) == 0.857
    assert nouns.sense("geese") == nouns.sense("goose") and nouns.sense("xyzzy") is None


@pytest.mark.models
def test_the_features_of_a_clip(nouns, tmp_path, command):
    frames = np.zeros((30, 64, 64, 3), np.uint8)
    frames[10:20, 28:36, 28:36] = frames[20::2, :32] = 255
    corpus = written(
        tmp_path / "a.txt", "A dog and a cat\nTwo dogs\nThe dog\nA cat\n" + "Nothing\n" * 4
    )
    clip = write_media(tmp_path / "a.mp4", frames=frames)
    _, (result,) = command("stimulus", clip, "--tags", "dog, Cat", "--corpus", corpus, "--json")
    assert [part["movement"] for part in result["bins"]] == pytest.approx([0, 0, 0.5], abs=0.01)
    assert result["bins"][0]["saliency"] == 0 < result["bins"][1]["saliency"]
    assert result["ngd"] == pytest.approx(math.log(3) / math.log(4), abs=0.001)
    assert (
        stimulus.of_tags(["fork", "knife"], None)["ngd"]
        < stimulus.of_tags(["fork", "car"], None)["ngd"]
    )


@pytest.mark.models  # It fits many of its own.
def test_a_planted_effect_is_found_where_it_was_planted(tmp_path):
    done = study.run(read_trials([written(tmp_path / "a.csv", generated_trials(1))]), QUICK)
    assert {result.bin: result.significant for result in done.bins} == {"start": False, "end": True}
    assert {result.bin: result.significant for result in done.carry_over} == {
        "start": True,
        "end": False,
    }
    assert done.bins[1].importances["smile"] > done.bins[1].importances["movement"]
    assert np.sum(done.bins[1].confusion, axis=1).tolist() == [72] * 3


@pytest.mark.models  # It fits many of its own.
def test_without_an_effect_nothing_is_found(tmp_path, command):
    file = written(tmp_path / "a.csv", "My study\n\n" + generated_trials(0, ";"), "cp1252")
    options = ["--permutations", 19, "--candidates", 1, "-o", tmp_path / "a.html", "--json"]
    _, (result,) = command("study", file, *options)
    assert not any(part["significant"] for part in result["bins"])
    assert "Nothing was found" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_row_of_totals_is_no_participant(tmp_path):
    file = written(tmp_path / "a.csv", generated_trials(1) + "\nTotal,,,9,9,9")
    assert len(set(read_trials([file]).participants)) == 12


@pytest.mark.models  # It fits many of its own.
def test_real_viewers_can_be_decoded_but_not_with_shuffled_labels(data):
    trials = read_trials(sorted((data / "viewers").glob("*.tsv")))
    assert len(trials.labels) == 960 and study.run(trials, QUICK).bins[0].significant
    np.random.default_rng(0).shuffle(trials.labels)
    assert not study.run(trials, QUICK).bins[0].significant


def test_openface_frames_and_our_own_output(tmp_path):
    frames = "".join(f"{n}, {n}.0, {int(n != 1)}, {n}, {2 * n}\n" for n in range(6))
    written(tmp_path / "face.csv", "frame, timestamp, success, AU06_r, AU12_r\n" + frames)
    written(
        tmp_path / "own.json",
        json.dumps({"timeline": [{"time": n, "smile": n / 5} for n in range(6)]}),
    )
    rows = [
        f"{n},{kind},{file}"
        for n in range(5)
        for kind, file in (("a", "face.csv"), ("b", "own.json"))
    ]
    trials = read_trials(
        [written(tmp_path / "a.csv", "\n".join(["subject,class,reaction", *rows]))]
    )
    assert trials.names == ["au06_r", "au12_r", "smile"]
    assert [values[0, 1] for values in trials.bins.values()] == [0, 5, 9]
    assert [values[1, 2] for values in trials.bins.values()] == [0, 0.5, 1]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Rating", "Liking", "no column named rating"),
        ("Smile,Movement", "A,B", "no features"),
        ("P0,1,start", "P0,0,start", "line 4 repeats"),
        ("P0,0,end,", ",0,end,", "line 3 has no participant"),
    ],
)
def test_a_bad_trials_file_names_its_fault(tmp_path, old, new, words):
    with pytest.raises(BadInput, match=words):
        read_trials([written(tmp_path / "a.csv", generated_trials(1).replace(old, new))])
