"""The analysed sketches, as the tour takes them."""

from functools import cache

from funny.core import sample
from funny.pipeline import clip_cache
from funny.web import tour


@cache
def sketch_sources():
    return [
        tour.Source(slug, sketch.title, "", clip_cache.sketch_clip(sketch))
        for slug, sketch in sample.sketches().items()
    ]
