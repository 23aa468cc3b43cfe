"""Where each published dataset is downloaded from. Every address names a commit."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from funny.core.settings import settings
from funny.runtime.downloads import fetch_file

HUB = "https://huggingface.co"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Download:
    path: str  # on GitHub, or on the Hub
    sha256: str | None = None  # GitHub does not promise that a commit's archive keeps its bytes.
    on_hub: bool = False
    size: str | None = None  # if it is large enough to be announced

    def fetch(self) -> Path:
        """From the cache, or from the site or its mirror."""
        name = PurePosixPath(self.path).name
        site = os.getenv("HF_ENDPOINT", HUB) if self.on_hub else settings().github_url
        if self.size and not (settings().cache_dir / "downloads" / name).exists():
            log.warning("Downloading %s, which is %s. --from takes a local copy.", name, self.size)
        return fetch_file(f"{site.rstrip('/')}/{self.path}", name, self.sha256)


DOWNLOADS = {
    "sitcom-corpus": [
        Download(
            "ranyadshalom/seinfeld_laugh_corpus"
            "/archive/b1e1a5208d2d3499144743028205336f8ca34552.tar.gz"
        )
    ],
    "white-house": [
        Download(
            "computingForSocialScience/cfss-homework-jmausolf"
            "/archive/170d4a814b72928ac67802017387babfbb908e98.tar.gz"
        )
    ],
    "mustard": [
        Download(
            "soujanyaporia/MUStARD/raw/b34b5134beeec42a36cdac79330637de9cc9894e"
            "/data/sarcasm_data.json"
        ),
        Download(
            "datasets/MichiganNLP/MUStARD/resolve/c1f7c88cf6caa9beb67a5b8550436e20a911bace"
            "/mmsd_raw_data.zip",
            "a2e68c48b7d13c66af98900dc5119b54b3b0bf962c228d99069cb0930c3880d5",
            on_hub=True,
            size="1.4 GB",
        ),
    ],
}


def download(name: str) -> list[Path]:
    return [part.fetch() for part in DOWNLOADS.get(name, ())]
