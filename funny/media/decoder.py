"""The decoder's process: it does one task, and tells its parent how far it has come."""

import errno
import os
from collections.abc import Callable
from typing import Any

import av

from funny.core import child
from funny.core.errors import BadInput, Busy
from funny.media.cutting import can_cut, cut
from funny.media.sound_pass import extract_sound, list_tracks
from funny.media.video_pass import extract_picture

NICENESS = 10  # The picture gives way to the models, and a conversion to every analysis.
TASKS: dict[str, Callable[..., Any]] = {
    "tracks": lambda _, path: list_tracks(path),
    "sound": extract_sound,
    "picture": extract_picture,
    "can_cut": lambda _, path: can_cut(path),
    "cut": cut,
}


def run(task: str, **options: Any) -> Any:
    reached = -1

    def on_progress(seconds: float) -> None:
        nonlocal reached
        if int(seconds) > reached:
            reached = int(seconds)
            child.tell(seconds=reached)

    if task == "picture" and hasattr(os, "nice"):
        os.nice(NICENESS)
    try:
        return TASKS[task](on_progress, **options)
    except (av.FFmpegError, OSError) as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise Busy("The disk is full, so this file could not be decoded.") from None
        if isinstance(error, av.FFmpegError) and not isinstance(error, MemoryError):
            raise BadInput(f"Decoding this file failed: {error.strerror}.") from None
        raise


if __name__ == "__main__":
    child.serve(run, lambda mb: BadInput(f"Decoding this file needs more than {mb} MB."))
