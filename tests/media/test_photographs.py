import pytest
from PIL import Image

from funny.core.errors import LimitExceeded
from funny.media.photographs import read_picture
from tests.support import SKETCH


def test_the_pixels_come_back_and_a_video_is_no_picture(tmp_path):
    Image.new("RGB", (2048, 512), (10, 20, 30)).save(file := tmp_path / "a.png")
    picture = read_picture(file)
    assert picture.size == (1024, 256) and picture.getpixel((5, 5)) == (10, 20, 30)
    assert read_picture(SKETCH) is None


def test_a_small_file_that_needs_much_memory_fails_alone(tmp_path, configure):
    Image.new("1", (7000, 7000)).save(file := tmp_path / "a.png")
    configure(decoder_memory_mb=150)
    with pytest.raises(LimitExceeded, match="more than 150 MB"):
        read_picture(file)
