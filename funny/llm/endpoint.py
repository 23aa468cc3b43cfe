"""An OpenAI-compatible endpoint. No message here repeats its answers, which may quote the key."""

import math
import re
import threading
from collections.abc import Sequence
from itertools import accumulate
from typing import Any
from urllib.parse import urlsplit

import httpx

from funny.core.errors import Cancelled, ModelUnavailable
from funny.core.settings import settings
from funny.llm.prompts import Prompt

ATTEMPTS = 4
LONGEST_WAIT_SECONDS = 20
PASSING = {408, 429, 500, 502, 503, 504}
REFUSING = {400, 403, 422}  # what servers answer to an option that they do not take
ANSWER_TOKENS, THINKING_TOKENS = 5, 4096
LIMITS = ("max_tokens", "max_completion_tokens")
END_OF_THOUGHT = "</think>"


def host() -> str | None:
    """Where the text goes, if it leaves the machine."""
    return urlsplit(url).hostname or "the endpoint" if (url := settings().llm_url) else None


class Endpoint:
    def __init__(self, cancel: threading.Event) -> None:
        self.cancel = cancel
        self.label = f"{settings().llm_model} (size unknown, at {host()})"
        self.options: dict[str, Any] = {
            "logprobs": True,
            "top_logprobs": 5,
            "temperature": 0,
            "max_tokens": ANSWER_TOKENS,
        }
        self.plain_answers = 0  # that came without probabilities

    def scores(self, prompt: Prompt, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
        """None where the model refused, or answered neither yes nor no."""
        key = settings().llm_key
        headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
        try:
            with httpx.Client(headers=headers, timeout=settings().llm_timeout_seconds) as client:
                return [self._score(self._answered(client, prompt, pair)) for pair in pairs]
        except ValueError, LookupError, TypeError, AttributeError, httpx.InvalidURL:
            raise ModelUnavailable(
                f"The LLM at {host()} gave no OpenAI-compatible answer; check FUNNY_LLM_URL."
            ) from None

    def _answered(self, client: httpx.Client, prompt: Prompt, pair: tuple[str, str]) -> Any:
        """A model that is cut off before its answer is one that thinks first, so it gets room."""
        body = {"model": settings().llm_model, "messages": prompt.messages(*pair)}
        choice = self._ask(client, body)
        if choice.get("finish_reason") == "length" and _said(choice) is None:
            tight = [name for name in LIMITS if self.options.get(name) == ANSWER_TOKENS]
            if tight:
                self.options[tight[0]] = THINKING_TOKENS
                return self._ask(client, body)
        return choice

    def _ask(self, client: httpx.Client, body: dict[str, Any]) -> Any:
        while not (reply := self._post(client, body | self.options)).is_success:
            if reply.status_code == 400 and "content_filter" in reply.text:
                return {"message": {}}
            if reply.status_code not in REFUSING or not self.options:
                raise ModelUnavailable(
                    f"The LLM at {host()} answered HTTP {reply.status_code}; "
                    "check FUNNY_LLM_URL, FUNNY_LLM_MODEL and FUNNY_LLM_KEY."
                )
            self._give_up_an_option(reply.text)
        return reply.json()["choices"][0]

    def _give_up_an_option(self, complaint: str) -> None:
        """The one that the complaint names, or else the next."""
        named = (name for name in self.options if name in complaint)
        name = next(named, next(iter(self.options)))
        value = self.options.pop(name)
        if name == "logprobs":
            del self.options["top_logprobs"]
        elif name == "max_tokens":
            self.options["max_completion_tokens"] = value

    def _post(self, client: httpx.Client, body: dict[str, Any]) -> httpx.Response:
        """A passing failure is tried again."""
        address = f"{(settings().llm_url or '').rstrip('/')}/chat/completions"
        problem, wait = "", 0.0
        for attempt in range(ATTEMPTS):
            if self.cancel.wait(min(wait, LONGEST_WAIT_SECONDS)):
                raise Cancelled("Cancelled.")
            wait = 0.25 * 2**attempt
            try:
                reply = client.post(address, json=body)
            except httpx.TransportError as error:
                late = isinstance(error, httpx.TimeoutException)
                problem = "did not answer in time" if late else "could not be reached"
                continue
            status = reply.status_code
            if status not in PASSING:
                return reply
            problem = "is limiting our requests" if status == 429 else f"answered HTTP {status}"
            if (asked := reply.headers.get("retry-after", "")).isdigit():
                wait = float(asked)
        raise ModelUnavailable(f"The LLM at {host()} {problem}.")

    def _score(self, choice: Any) -> float | None:
        if (said := _said(choice)) is None:
            return None
        for token in _after_thinking((choice.get("logprobs") or {}).get("content") or []):
            if _answer(token["token"]) is not None:
                mass = {True: 0.0, False: 0.0, None: 0.0}
                for option in token.get("top_logprobs") or ():
                    mass[_answer(option["token"])] += math.exp(min(0, option["logprob"]))
                if total := mass[True] + mass[False]:
                    return mass[True] / total
        self.plain_answers += 1
        return float(said)


def _said(choice: Any) -> bool | None:
    content = choice["message"].get("content") or ""
    return _answer(content.rpartition(END_OF_THOUGHT)[2])


def _after_thinking(tokens: list[Any]) -> list[Any]:
    """A "no" among the thoughts is not the answer."""
    thoughts = "".join(token["token"] for token in tokens).rfind(END_OF_THOUGHT)
    ends = accumulate(len(token["token"]) for token in tokens)
    return [token for token, end in zip(tokens, ends, strict=True) if end > thoughts]


def _answer(text: str) -> bool | None:
    match = re.match(r"\W*(yes|no)\b", text, re.IGNORECASE)
    return match[1].lower() == "yes" if match else None
