"""Open a user's photograph, upright and small enough to work on."""

from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from funny.core.errors import BadInput, LimitExceeded
from funny.core.settings import settings
from funny.files.checks import check_file

FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "AVIF")
SIDE = 1024


def read_picture(path: Path) -> Image.Image | None:
    """None if the file is something else. The result carries none of its metadata."""
    check_file(path)
    limit = settings().max_picture_megapixels
    too_large = LimitExceeded(f"The picture is larger than the limit of {limit:g} megapixels.")
    if path.suffix.lower() in (".heic", ".heif"):
        raise BadInput("HEIC pictures cannot be read; export this one as a JPEG.")
    try:
        with Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > limit * 1e6:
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
    except (OSError, ValueError, SyntaxError):
        raise BadInput(f"{path.name} is a damaged or incomplete picture.") from None
    upright.thumbnail((SIDE, SIDE))
    plain = Image.new("RGB", upright.size, "white")
    plain.paste(upright, mask=upright)
    return plain
