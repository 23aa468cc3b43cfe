"""`funny download`: everything that would otherwise be fetched or built on first use."""

import logging

from funny.amusement import load_smile_detector, wordnet
from funny.core import sample
from funny.core.errors import FunnyError
from funny.core.settings import settings
from funny.library import importers
from funny.library.reader import Library
from funny.pipeline import clip_cache
from funny.pipeline.preloading import LOADERS
from funny.runtime.downloads import fetch
from funny.runtime.model_thread import in_turn

log = logging.getLogger(__name__)


def prepare() -> list[str]:
    """Gives what could not be had, of the things that funny can do without."""
    chosen = settings()
    for load in LOADERS.values():
        in_turn(load)
    fetch(chosen.scenes_checkpoint)
    in_turn(load_smile_detector)
    fetch(chosen.align_model)
    fetch(chosen.object_model)
    if not chosen.llm_url:
        fetch(chosen.llm_model)
    missing = importers.add_starters(row["name"] for row in Library().datasets())
    for sketch in sample.sketches().values():
        clip_cache.sketch_clip(sketch)
    try:
        wordnet.load()
    except FunnyError as error:
        log.warning("%s Only `funny stimulus` needs it.", error)
        missing.append("WordNet")
    return missing
