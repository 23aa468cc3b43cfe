"""The decoder's process: one task from the arguments, JSON lines on standard output."""

import json
import sys
from collections.abc import Callable
from typing import Any

import av

from funny.core.errors import BadInput, FunnyError
from funny.media.cutting import cut
from funny.media.sound_pass import extract_sound, list_tracks
from funny.media.video_pass import extract_picture

TASKS: dict[str, Callable[..., Any]] = {
    "tracks": lambda _, path: list_tracks(path),
    "sound": extract_sound,
    "picture": extract_picture,
    "cut": cut,
}


def main(task: str, arguments: str, memory_mb: str) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (int(memory_mb) * 10**6,) * 2)
    reached = -1

    def report(seconds: float) -> None:
        nonlocal reached
        if int(seconds) > reached:
            reached = int(seconds)
            print(json.dumps({"seconds": reached}), flush=True)

    options = json.loads(arguments)
    try:
        try:
            result = TASKS[task](report, **options)
        except MemoryError:
            raise BadInput(f"Decoding this file needs more than {memory_mb} MB.") from None
        except (av.FFmpegError, OSError) as error:
            raise BadInput(f"Decoding this file failed: {error.strerror}.") from None
        print(json.dumps({"result": result}))
    except FunnyError as error:
        print(json.dumps({"error": type(error).__name__, "message": str(error)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
