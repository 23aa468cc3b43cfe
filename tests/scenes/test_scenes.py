import json

import numpy as np
import pytest
from PIL import Image

from funny.scenes import features, load_scene_model
from funny.scenes.layouts import Thing, read_coco
from funny.training.splits import three_one_one
from tests.support import written

OFFICE = ["Laptop", "keyboard", "mouse", "tvmonitor", "zebra", "cell_phone"]
ROOMS = (["Sofa", "Lamp", "Rug", "Bottle", "Table"], ["Tree", "Swing", "Pond", "bottle", "Bear"])


def layout(path, names):
    objects = [{"name": name, "x": (n + 1) / 10, "y": 0.5} for n, name in enumerate(names)]
    return written(path, json.dumps({"objects": objects}))


@pytest.mark.models
def test_the_odd_object_is_found_and_its_replacements_work(tmp_path, command):
    def judged(names):
        return command("scene", layout(tmp_path / "a.json", names), "--json")[1][0]

    result = judged(OFFICE)
    odd = max(result["objects"], key=lambda one: one["incongruity"])
    assert odd["name"] == "zebra" and result["funniness"] is None
    plain = judged([name.replace("zebra", odd["replacements"][0]) for name in OFFICE])
    assert plain["incongruity"] < 0.2 < 0.5 < result["incongruity"]
    assert judged([*OFFICE[:4], plain["objects"][4]["odd_replacements"][0]])["incongruity"] > 0.5
    assert "nearest name is “giraffe”" in judged(["girafe", "cup"])["notes"][0]


@pytest.mark.models
def test_swaps_in_unseen_scenes(data):
    from funny.training.scenes import ordinary

    unseen = [
        s
        for name, s in read_coco(data / "scenes" / "coco").items()
        if three_one_one(name) == "test"
    ]
    _, counts, ours = (
        row["swap_ranked_first"] for row in ordinary.swap_test(load_scene_model(), unseen).rows
    )
    assert ours >= 0.8 and ours > counts


@pytest.mark.models
def test_pictures(data, tmp_path, command):
    import av

    with av.open(data / "talks" / "laugh_10200.mp4") as container:
        container.seek(40 * av.time_base)
        picture = next(container.decode(video=0)).to_image()
    (exif := Image.Exif())[0x0112] = 6
    picture.rotate(90, expand=True).save(tmp_path / "phone.jpg", exif=exif)
    Image.new("RGB", (300, 200), "grey").save(tmp_path / "blank.png")
    _, (phone, blank) = command("scene", tmp_path / "phone.jpg", tmp_path / "blank.png", "--json")
    assert "person" in [one["name"] for one in phone["objects"]]
    assert blank["objects"] == [] and blank["notes"] == ["No objects were found."]


@pytest.mark.models
@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.json", '{"objects": [{"name": "cup", "x": 320, "y": 0}]}', "objects no. 1 x"),
        ("a.json", "[]", "as a whole"),
        ("a.jpg", "words", "neither a picture"),
        ("a.heic", "words", "HEIC"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, command, name, content, words):
    assert words in command("scene", written(tmp_path / name, content), "--json")[1][0]["error"]


@pytest.mark.models
def test_a_picture_past_the_limit_is_refused(tmp_path, command, configure):
    configure(max_picture_megapixels=1)
    Image.new("1", (2000, 1000)).save(tmp_path / "a.png")
    assert "1 megapixels" in command("scene", tmp_path / "a.png", "--json")[1][0]["error"]


def test_the_papers_features():
    things = [Thing(name=n, x=x, y=0.5) for n, x in (("a", 0), ("b", 0.25), ("b", 1))]
    placed, embeddings = features.Vocabulary(["a", "b"]).place(things), np.eye(2)
    assert features.of_objects(placed, embeddings)[0].tolist() == [1, 0, 0, 2 + 1]
    found = {name: part.tolist() for name, part in features.of_scene(placed, embeddings).items()}
    assert found == {"cardinality": [1, 2], "location": [0, 0.5, 0.25, 0.5], "embedding": [1, 2]}


@pytest.mark.models
def test_rated_scenes_teach_a_planted_rule(tmp_path, command):
    """A bear is funny indoors only, and is made plain by a sofa."""
    from funny.scenes.model import SceneModel

    rng, made = np.random.default_rng(0), []
    ratings, replacements = ["scene;rating"], ["scene,object,replacement"]
    for number in range(400):
        names, is_funny = rng.choice(ROOMS[number % 2], 5).tolist(), number % 4 == 0
        names[2] = "Bear" if is_funny else names[2]
        instances = [
            {"name": n, "present": True, "x": rng.uniform(0, 700), "y": rng.uniform(0, 400)}
            for n in names
        ]
        instances.insert(0, {"name": "Ghost", "present": False, "x": 0, "y": 0})
        made.append({"id": number, "scene": {"availableObject": [{"instance": instances}]}})
        ratings += [f"{number};{1 + 3 * is_funny + rng.integers(2)}" for _ in range(3)]
        replacements += [f"{number},3,Sofa"] * is_funny
    for name, text in (
        ("a.json", json.dumps(made)),
        ("ratings.csv", "\n".join(ratings)),
        ("replacements.csv", "\n".join(replacements)),
    ):
        written(tmp_path / "rated" / name, text)
    _, (funniness, altering) = command(
        "train-scenes", tmp_path / "rated", "-o", tmp_path / "new", "--json"
    )
    errors = {row["features"]: row["mean_error"] for row in funniness["rows"]}
    assert errors["cardinality + embedding + location"] < 0.5 * errors["none (the mean rating)"]
    assert altering["rows"][0]["which_object_balanced_accuracy"] > 0.95
    model = SceneModel.load(str(tmp_path / "new"))
    indoors, outdoors = (
        model.judge(
            [Thing(name=name, x=n / 5, y=0.5) for n, name in enumerate([*room[:4], "Bear"])]
        )
        for room in ROOMS
    )
    assert indoors.funniness > 3.5 > 2.5 > outdoors.funniness
    bear = max(indoors.objects, key=lambda one: one.humour)
    assert (bear.name, bear.replacements[0]) == ("Bear", "Sofa")
    assert {"Bottle", "bottle"} <= set(
        model.vocabulary.names
    ) and "Ghost" not in model.vocabulary.names
