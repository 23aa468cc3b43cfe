"""The files of a dataset, whether it lies in a folder or in archives. Nothing is extracted."""

import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from funny.core.errors import BadInput

ARCHIVES = (".zip", ".tar", ".tar.xz", ".tar.gz", ".tgz")

Wanted = Callable[[PurePosixPath], object]


def members(path: Path, wanted: Wanted) -> Iterator[tuple[PurePosixPath, bytes]]:
    """The name and content of each wanted file under `path`."""
    if not path.exists():
        raise BadInput(f"{path} does not exist.")
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        name = PurePosixPath(file.relative_to(path.parent).as_posix())
        try:
            if file.name.lower().endswith(ARCHIVES):
                yield from _packed(file, wanted)
            elif file.is_file() and _is_wanted(name, wanted):
                yield name, file.read_bytes()
        except tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, EOFError:
            raise BadInput(f"{file.name} is damaged or incomplete.") from None


def _packed(file: Path, wanted: Wanted) -> Iterator[tuple[PurePosixPath, bytes]]:
    if file.suffix.lower() == ".zip":
        with zipfile.ZipFile(file) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir() and _is_wanted(name := PurePosixPath(entry.filename), wanted):
                    yield name, zipped.read(entry)
        return
    with tarfile.open(file) as archive:
        for member in archive:
            name = PurePosixPath(member.name)
            if (
                member.isfile()
                and _is_wanted(name, wanted)
                and (content := archive.extractfile(member))
            ):
                yield name, content.read()


def _is_wanted(name: PurePosixPath, wanted: Wanted) -> bool:
    return not name.name.startswith("._") and bool(wanted(name))  # macOS adds "._" twins.
