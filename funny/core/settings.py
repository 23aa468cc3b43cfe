"""Every setting and limit. Each is read from the variable FUNNY_<NAME>."""

import os
from functools import cache
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import AliasChoices, Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from funny.core.errors import FunnyError

CHECKPOINTS = Path(__file__).parents[1] / "checkpoints"
MEGABYTE = 1_000_000


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FUNNY_", env_ignore_empty=True, frozen=True)

    checkpoint: str = str(CHECKPOINTS / "fusion")
    laughter_checkpoint: str = str(CHECKPOINTS / "laughter")
    smile_checkpoint: str = str(CHECKPOINTS / "smile")
    scenes_checkpoint: str = str(CHECKPOINTS / "scenes")
    whisper_model: str = "openai/whisper-base"
    align_model: str = "facebook/wav2vec2-base-960h"
    object_model: str = "facebook/detr-resnet-50"
    wordnet: Path | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    cache_dir: Path = user_cache_path("funny")

    llm_model: str = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    llm_url: str | None = None
    llm_key: SecretStr | None = None
    llm_timeout_seconds: PositiveFloat = 30

    data_dir: Path = user_data_path("funny")
    read_only_library: bool = False
    starter_datasets: bool = True
    background_scoring: bool = True
    background_lines: PositiveInt = 5000
    github_url: str = "https://github.com"

    host: str = Field(
        default="127.0.0.1", validation_alias=AliasChoices("FUNNY_HOST", "GRADIO_SERVER_NAME")
    )
    port: int = Field(
        default=7860,
        ge=0,
        le=65535,
        validation_alias=AliasChoices("FUNNY_PORT", "GRADIO_SERVER_PORT"),
    )
    # Hugging Face sets SPACE_ID in every Space.
    public: bool = Field(default_factory=lambda: bool(os.getenv("SPACE_ID")))
    allowed_datasets: str = ""
    keep_minutes: PositiveFloat = 60
    grace_minutes: PositiveFloat = 5
    workers: PositiveInt = 2
    max_jobs: PositiveInt = 40
    visitors_disk_mb: PositiveFloat = 10_000
    visitors_memory_mb: PositiveFloat = 1000
    whisper_sizes: str | None = None

    max_upload_mb: PositiveFloat = 1000
    max_web_minutes: PositiveFloat = 60
    max_minutes: PositiveFloat = 240
    max_megapixels: PositiveFloat = 13
    max_picture_megapixels: PositiveFloat = 64
    max_text_mb: PositiveFloat = 2
    max_lines: PositiveInt = 10_000
    max_prompt_characters: PositiveInt = 4000
    max_objects: PositiveInt = 200
    decoder_memory_mb: PositiveInt = 2000
    decoder_stall_seconds: PositiveFloat = 60
    sql_seconds: PositiveFloat = 10
    sql_memory_mb: PositiveInt = 1500
    sql_rows: PositiveInt = 500


@cache
def settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = "FUNNY_" + str(first["loc"][0]).upper().removeprefix("FUNNY_")
        if name == "FUNNY_PORT" and not os.getenv(name):
            name = "GRADIO_SERVER_PORT"
        raise FunnyError(f"{name}: {first['msg']}.") from None
