"""Open a user's photograph in a limited child, upright and small enough to work on."""

import os
from base64 import b64decode, b64encode
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from funny.core.child import LimitedChild, serve
from funny.core.errors import BadInput, LimitExceeded
from funny.files.checks import check_file

FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "AVIF")
SIDE = 1024


def read_picture(path: Path) -> Image.Image | None:
    """None if the file is something else. Only its pixels reach this process."""
    from funny.core.settings import settings  # The child starts sooner without it.

    check_file(path)
    if path.suffix.lower() in (".heic", ".heif"):
        raise BadInput("HEIC pictures cannot be read; export this one as a JPEG.")
    limits = settings()
    order = {"file": str(path.absolute()), "megapixels": limits.max_picture_megapixels}
    child = LimitedChild("picture reader", __name__, order, limits.decoder_memory_mb, os.environ)
    try:
        if not child.finished.wait(limits.decoder_stall_seconds):
            raise BadInput("Opening this picture stalled, so it was stopped.")
    finally:
        child.stop()
    if not (found := child.result()):
        return None
    width, height, pixels = found
    return Image.frombytes("RGB", (width, height), b64decode(pixels))


def _pixels(file: str, megapixels: float) -> tuple[int, int, str] | None:
    too_large = LimitExceeded(f"The picture is larger than the limit of {megapixels:g} megapixels.")
    try:
        with Image.open(file, formats=FORMATS) as image:
            if image.width * image.height > megapixels * 1e6:
                raise too_large
            image.draft("RGB", (SIDE, SIDE))
            upright = ImageOps.exif_transpose(image)
            if upright.mode.startswith("I;16"):  # Converting would clip it to white.
                upright = upright.convert("I").point(lambda value: value / 256)
            upright = upright.convert("RGBA")
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError:
        raise too_large from None
    except OSError, ValueError, SyntaxError, RuntimeError:
        raise BadInput(f"{Path(file).name} is a damaged or incomplete picture.") from None
    upright.thumbnail((SIDE, SIDE))
    plain = Image.new("RGB", upright.size, "white")
    plain.paste(upright, mask=upright)
    return plain.width, plain.height, b64encode(plain.tobytes()).decode()


if __name__ == "__main__":
    serve(_pixels, lambda mb: LimitExceeded(f"Opening this picture needs more than {mb} MB."))
