"""A small library in which a test's own clip stands in for the first real example."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from funny.core.settings import settings
from funny.corpora.episodes import Episode
from funny.library import analysed, importers, lehrer
from funny.pipeline import saved
from funny.runtime.downloads import checkpoint_key

TRACK = lehrer.TRACKS[0]


@contextmanager
def library_with(clip, folder):
    analysis = replace(
        clip.analysis, file=TRACK.title, checkpoint=checkpoint_key(settings().checkpoint)
    )
    saved.save_clip(replace(clip, analysis=analysis), folder / "clip")
    files = {file.name: file.read_bytes() for file in (folder / "clip").iterdir()}
    files["preview.mp4"] = files.pop(clip.preview.name)
    episode = Episode(lehrer.SPEAKER, TRACK.slug, "test", (), title=TRACK.title)
    entry = analysed.entry(episode, analysed.Result(analysis, files, trained_on=False))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FUNNY_DATA_DIR", str(folder / "data"))
        patch.setattr(importers, "BUNDLED", ("sample",))
        patch.setattr(lehrer, "entries", lambda *_: [entry])
        settings.cache_clear()
        importers.add("lehrer", folder)
        yield
    settings.cache_clear()
