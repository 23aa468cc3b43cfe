"""What every file from a user must pass before it is read."""

from pathlib import Path

from funny.core.errors import BadInput


def check_file(path: Path) -> None:
    if not path.is_file():
        raise BadInput(f"{path.name} is a folder." if path.is_dir() else f"{path} does not exist.")
    if not path.stat().st_size:
        raise BadInput(f"{path.name} is empty.")
