"""An OpenAI-compatible endpoint. No message here repeats its answers, which may quote the key."""

import math
import re
import threading
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import httpx

from funny.core.errors import Cancelled, ModelUnavailable
from funny.core.settings import settings
from funny.llm.prompts import Prompt

ATTEMPTS = 4
LONGEST_WAIT_SECONDS = 20
PASSING = {408, 429, 500, 502, 503, 504}


def host() -> str | None:
    """Where the text goes, if it leaves the machine."""
    return urlsplit(url).hostname or "the endpoint" if (url := settings().llm_url) else None


class Endpoint:
    def __init__(self, cancel: threading.Event) -> None:
        self.cancel = cancel
        self.label = f"{settings().llm_model} (size unknown, at {host()})"
        self.extras: dict[str, Any] = {"logprobs": True, "top_logprobs": 5, "temperature": 0}
        self.extras["max_tokens"] = 5
        self.plain_answers = 0  # that came without probabilities

    def scores(self, prompt: Prompt, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
        """None where the model refused, or answered neither yes nor no."""
        key = settings().llm_key
        headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
        try:
            with httpx.Client(headers=headers, timeout=settings().llm_timeout_seconds) as client:
                return [self._score(self._ask(client, prompt, pair)) for pair in pairs]
        except (ValueError, LookupError, TypeError, AttributeError, httpx.InvalidURL):
            raise ModelUnavailable(
                f"The LLM at {host()} gave no OpenAI-compatible answer; check FUNNY_LLM_URL."
            ) from None

    def _ask(self, client: httpx.Client, prompt: Prompt, pair: tuple[str, str]) -> Any:
        address = f"{(settings().llm_url or '').rstrip('/')}/chat/completions"
        body = {"model": settings().llm_model, "messages": prompt.messages(*pair)}
        problem, wait = "", 0.0
        for attempt in range(ATTEMPTS):
            if self.cancel.wait(min(wait, LONGEST_WAIT_SECONDS)):
                raise Cancelled("Cancelled.")
            wait = 0.25 * 2**attempt
            try:
                reply = client.post(address, json=body | self.extras)
            except httpx.TransportError as error:
                late = isinstance(error, httpx.TimeoutException)
                problem = "did not answer in time" if late else "could not be reached"
                continue
            status = reply.status_code
            problem = "is limiting our requests" if status == 429 else f"answered HTTP {status}"
            if reply.is_success:
                return reply.json()["choices"][0]
            if status == 400 and "content_filter" in reply.text:
                return {"message": {}}
            if status == 400 and self.extras:  # Some models take none of these options.
                self.extras, wait = {}, 0
            elif status not in PASSING:
                problem += "; check FUNNY_LLM_URL, FUNNY_LLM_MODEL and FUNNY_LLM_KEY"
                break
            elif (asked := reply.headers.get("retry-after", "")).isdigit():
                wait = float(asked)
        raise ModelUnavailable(f"The LLM at {host()} {problem}.")

    def _score(self, choice: Any) -> float | None:
        said = _answer(choice["message"].get("content") or "")
        if said is None:
            return None
        for token in (choice.get("logprobs") or {}).get("content") or ():
            if _answer(token["token"]) is not None:
                mass = {True: 0.0, False: 0.0, None: 0.0}
                for option in token.get("top_logprobs") or ():
                    mass[_answer(option["token"])] += math.exp(min(0, option["logprob"]))
                if total := mass[True] + mass[False]:
                    return mass[True] / total
        self.plain_answers += 1
        return float(said)


def _answer(text: str) -> bool | None:
    match = re.match(r"\W*(yes|no)\b", text, re.IGNORECASE)
    return match[1].lower() == "yes" if match else None
