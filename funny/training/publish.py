"""`funny push`: upload a checkpoint to the Hugging Face Hub."""

from pathlib import Path

from huggingface_hub import HfApi

from funny.core.errors import BadInput, FunnyError
from funny.core.figures import FIGURES
from funny.runtime.downloads import CONFIG, WEIGHTS
from funny.training.model_cards import CARD

FILES = [CONFIG, WEIGHTS, CARD, FIGURES]  # Anything else in the folder stays private.


def push(folder: Path, repository: str, *, public: bool) -> str:
    """The repository's address."""
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise BadInput(f"{folder} is not a checkpoint: it has no {missing[0]}.")
    api = HfApi()
    try:
        address = api.create_repo(repository, private=not public, exist_ok=True)
        api.upload_folder(repo_id=address.repo_id, folder_path=folder, allow_patterns=FILES)
    except Exception as error:  # The client passes on the errors of its transports.
        raise FunnyError(
            f"{repository} could not be uploaded ({type(error).__name__}). Check the name and the "
            "connection, and log in with `hf auth login` and a token that may write."
        ) from error
    return str(address)
