"""A text-only LLM's opinion of each line, to set beside ours."""

from functools import cache
from typing import TYPE_CHECKING

from funny.core.settings import settings

if TYPE_CHECKING:
    from funny.llm.local import LocalModel


@cache
def load_local_llm() -> LocalModel:
    from funny.llm.local import LocalModel

    return LocalModel(settings().llm_model)
