"""The sizes of Whisper that a visitor may choose. Each is downloaded when it is first chosen."""

from collections.abc import Sequence

from funny.core.errors import BadInput, FunnyError
from funny.core.settings import settings
from funny.speech.choices import WHISPER_SIZES

IN_PUBLIC = ("tiny", "base")


def offered(*, public: bool) -> tuple[str, ...]:
    if not (named := settings().whisper_sizes):
        return IN_PUBLIC if public else tuple(WHISPER_SIZES)
    sizes = tuple(size.strip() for size in named.split(","))
    if not set(sizes) <= set(WHISPER_SIZES):
        raise FunnyError(f"FUNNY_WHISPER_SIZES: choose among {', '.join(WHISPER_SIZES)}.")
    return sizes


def check(size: str | None, sizes: Sequence[str]) -> None:
    if size and size not in sizes:
        raise BadInput(
            f"This server has no Whisper of size “{size[:40]}”; choose one of {', '.join(sizes)}."
        )
