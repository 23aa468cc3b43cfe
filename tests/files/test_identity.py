import pytest

from funny.files.identity import BLOCK_BYTES, BLOCKS, content_key


@pytest.mark.parametrize("size", [1, 1000, 2 * BLOCKS * BLOCK_BYTES + 7])
def test_the_key_follows_the_content_and_not_the_name(tmp_path, size):
    def key(name, content):
        (tmp_path / name).write_bytes(content)
        return content_key(tmp_path / name)

    content = bytes(size)
    assert key("a.mp4", content) == key("b.mkv", content)
    changed = [content, b"x" + content[1:], content[:-1] + b"y", content + b"\0"]
    assert len({key("a.mp4", one) for one in changed}) == 4
