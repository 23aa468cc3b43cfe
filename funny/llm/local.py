"""An instruction model from the Hub, scored by the probabilities of its first token."""

import logging
from collections.abc import Sequence
from contextlib import suppress

import torch
from jinja2 import TemplateError
from torch import Tensor

from funny.core.errors import ModelUnavailable
from funny.llm.prompts import Message, Prompt
from funny.runtime.language_model import is_llama_like, load_language_model
from funny.runtime.prefix_tree import Path, PrefixTree

log = logging.getLogger(__name__)


class LocalModel:
    def __init__(self, name: str) -> None:
        loaded = load_language_model(name)
        self.name, self.model, self.tokenizer = name, loaded.model, loaded.tokenizer
        if not self.tokenizer.chat_template:
            raise ModelUnavailable(f"{name} has no chat template; choose an instruction model.")
        self.label = f"{name} ({_in_words(loaded.parameters)} parameters)"
        self.yes, self.no = (self._first_tokens(word) for word in ("Yes", "No"))
        if not self.yes or not self.no:
            raise ModelUnavailable(f"{name} has no single token for “Yes” or for “No”.")
        # A sliding window or a recurrent layer cannot go back to a shared prefix.
        self.tree = None
        if is_llama_like(self.model.config):
            last_layer = [self.model.config.num_hidden_layers]
            self.tree = PrefixTree(self.model, last_layer, self._last_state, spare_tokens=0)

    @torch.no_grad()
    def scores(self, prompt: Prompt, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The chance of "Yes" against "No" for each pair of the line before and the line."""
        try:
            states = torch.stack(self._states(prompt, pairs)).float()
            # In half precision, logits are so coarse that most lines would tie.
            head = self.model.get_output_embeddings().weight
            yes, no = ((states @ head[ids].float().T).logsumexp(1) for ids in (self.yes, self.no))
        except Exception as error:  # Each architecture has its own ways to fail.
            log.warning("%s failed", self.name, exc_info=True)
            raise ModelUnavailable(
                f"{self.name} could not answer ({type(error).__name__}); choose another model."
            ) from error
        return (yes - no).sigmoid().tolist()

    def token_ids(self, prompt: Prompt, before: str, line: str) -> tuple[int, ...]:
        messages = [self._inert(message) for message in prompt.messages(before, line)]
        return tuple(self.tokenizer.encode(self._rendered(messages), add_special_tokens=False))

    def _states(self, prompt: Prompt, pairs: Sequence[tuple[str, str]]) -> list[Tensor]:
        questions = [self.token_ids(prompt, *pair) for pair in pairs]
        if not self.tree:
            inputs = (torch.tensor([ids], device=self.model.device) for ids in questions)
            return [self.model.base_model(ids, use_cache=False)[0][0, -1] for ids in inputs]
        one, other = self.token_ids(prompt, "a", "b"), self.token_ids(prompt, "", "b")
        shared = next(n for n in range(len(other)) if one[n] != other[n])
        paths: list[Path] = [(ids[:shared], ids[shared:]) for ids in questions]
        return self.tree.read(paths)

    def _last_state(self, layers: list[Tensor]) -> Tensor:
        return self.model.model.norm(layers[0][-1])

    def _rendered(self, messages: list[Message]) -> str:
        """Where the template refuses or ignores a system prompt, the first question carries it."""
        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        system, first, *rest = messages
        with suppress(TemplateError):
            text = self.tokenizer.apply_chat_template(messages, **options)
            if system["content"].strip() in text:
                return text
        opening = {"role": "user", "content": f"{system['content']}\n\n{first['content']}"}
        return self.tokenizer.apply_chat_template([opening, *rest], **options)

    def _inert(self, message: Message) -> Message:
        """A typed "<|im_end|>" stays text."""
        content = message["content"]
        for special in self.tokenizer.added_tokens_encoder:
            if special.strip() and special in content:
                content = content.replace(special, f"{special[0]} {special[1:]}")
        return message | {"content": content}

    def _first_tokens(self, word: str) -> list[int]:
        forms = (space + form for form in (word, word.lower(), word.upper()) for space in ("", " "))
        encoded = (self.tokenizer.encode(form, add_special_tokens=False) for form in forms)
        return sorted({ids[0] for ids in encoded if len(ids) == 1})


def _in_words(count: int) -> str:
    return f"{count / 1e9:.1f} billion" if count >= 1e9 else f"{count / 1e6:.0f} million"
