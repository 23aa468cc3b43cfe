"""What version 0.1.0 stored still opens whole. The files in 0.1.0/ are never rewritten."""

import json
import tarfile

import duckdb
import pytest
from safetensors.numpy import load_file

import funny
from funny.core import sample
from funny.library import browse, clips, snapshots
from funny.library.filters import Filter
from funny.library.reader import Library
from funny.media import preview
from funny.media.decoded_files import STILLS
from funny.pipeline import saved
from funny.scoring import load_scorer
from tests.support import RELEASED

TABLES = ("meta", "datasets", "episodes", "lines", "laughs", "scores")


def stored(name):
    return json.loads((RELEASED / name).read_text(encoding="utf-8"))


def is_within(old, new):
    """Whether `new` has all that `old` has. A later version may add fields."""
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new, strict=True))
    return old == new


def assert_opened_whole(file, analysis):
    old = json.loads(file.read_text(encoding="utf-8"))
    assert old.pop("format_version") == 1 and old["moments"] and old["laughs"]
    assert is_within(old, json.loads(saved.to_json(analysis)))


def rows_in(snapshot):
    with duckdb.connect(snapshot, read_only=True) as connection:
        return {
            table: connection.sql(f"FROM {table} ORDER BY ALL").to_arrow_table().to_pylist()
            for table in TABLES
        }


def files_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def old_library(configure, tmp_path):
    with tarfile.open(RELEASED / "library.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    configure(data_dir=tmp_path)
    return rows_in(snapshots.current())


def test_a_saved_analysis_keeps_every_field():
    file = RELEASED / "analysis.json"
    assert_opened_whole(file, saved.read_analysis(file))


def test_a_library_gives_every_row(old_library):
    library = Library()
    for table, rows in old_library.items():
        assert rows and is_within(rows, library.rows(f"FROM stored.{table} ORDER BY ALL"))
    assert sum(row["lines"] for row in library.datasets()) == len(old_library["lines"])


def test_a_read_only_library_is_browsed_whole_and_left_as_it_is(old_library, configure):
    configure(read_only_library=True)
    library, files = Library(), files_in(snapshots.folder())
    for dataset in library.datasets():
        chosen = Filter(dataset=dataset["name"])
        assert browse.count(library, chosen).lines == dataset["lines"]
        assert browse.episode_of(library, browse.page(library, chosen)[0]["line_id"]).lines
    (episode,) = [row for row in old_library["episodes"] if row["fingerprint"]]
    clip = saved.open_clip(clips.to_open(library, episode=episode["episode_id"]).folder)
    assert clips.with_speakers(library, episode["episode_id"], clip).analysis == clip.analysis
    assert files_in(snapshots.folder()) == files


def test_an_indexed_episode_opens_with_its_files(old_library):
    (episode,) = [row for row in old_library["episodes"] if row["fingerprint"]]
    clip = saved.open_clip(folder := snapshots.media_folder(episode["episode_id"]))
    assert_opened_whole(folder / saved.ANALYSIS, clip.analysis)
    assert len(clip.tokens) == len(clip.analysis.moments)
    opened = [part for tokens in clip.tokens for part in tokens if part is not None]
    assert len(opened) == len(load_file(folder / saved.TOKENS))
    for video in (clip.preview, folder / STILLS):
        *_, last = preview.decoded(video, "video")
        assert last.time == pytest.approx(clip.analysis.duration, abs=1.1)


def test_writing_to_a_library_loses_nothing_and_lets_duckdb_1_open_it(old_library):
    media = files_in(snapshots.folder() / "media")
    for _ in range(2):  # The first converts the file, and the second copies it.
        with snapshots.writing():
            pass
        assert is_within(old_library, rows_in(snapshots.current()))
        header = snapshots.current().read_bytes()[8:20]
        assert header == b"DUCK" + (64).to_bytes(8, "little")  # the storage version of 1.0
    assert media and files_in(snapshots.folder() / "media") == media


@pytest.mark.models
@pytest.mark.parametrize(
    ("scores", "files", "tolerance"),
    [
        # Processors round differently. With a recording, the laughter detector also decides
        # where a window ends and which sound is left out of it.
        ("checkpoint-word-scores.json", ["the-shelf.srt"], 0.02),
        ("checkpoint-scores.json", ["the-shelf.mp4", "the-shelf.srt"], 0.06),
    ],
)
def test_a_checkpoint_gives_its_old_scores(configure, scores, files, tolerance):
    load_scorer.cache_clear()
    configure(checkpoint=RELEASED / "checkpoint")
    try:
        new = funny.analyze(*(sample.FOLDER / name for name in files))
    finally:
        load_scorer.cache_clear()
    old = stored(scores)
    assert (new.checkpoint, new.threshold) == (old["checkpoint"], old["threshold"])
    ours, theirs = [m for m in new.moments if m.speech], [m for m in old["moments"] if m["speech"]]
    assert [m.text for m in ours] == [m["text"] for m in theirs]
    assert [m.score for m in ours] == pytest.approx([m["score"] for m in theirs], abs=tolerance)
