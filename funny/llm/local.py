"""An instruction model from the Hub, scored by the probabilities of its first token."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from funny.core.errors import ModelUnavailable
from funny.llm.prompts import Prompt
from funny.runtime import hub
from funny.runtime.downloads import fetch


class LocalModel:
    def __init__(self, name: str) -> None:
        self.model = hub.load_backbone(AutoModelForCausalLM, name)
        self.tokenizer = AutoTokenizer.from_pretrained(fetch(name))
        if not self.tokenizer.chat_template:
            raise ModelUnavailable(f"{name} has no chat template; choose an instruction model.")
        self.label = f"{name} ({self.model.num_parameters() / 1e6:,.0f} million parameters)"
        self.yes, self.no = (self._first_tokens(word) for word in ("Yes", "No"))
        self._prefix = lru_cache(maxsize=2)(self._read_prefix)

    @torch.no_grad()
    def scores(self, prompt: Prompt, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The chance of "Yes" against "No" for each pair of the line before and the line.

        The questions follow the shared prefix in one sequence, each blind to the others.
        """
        shared, cache = self._prefix(prompt)
        tails = [self._ids(prompt, *pair)[shared:] for pair in pairs]
        lengths = torch.tensor([len(tail) for tail in tails])
        owner = torch.repeat_interleave(lengths)
        seen = torch.ones(len(owner), shared + len(owner), dtype=torch.bool)
        seen[:, shared:] = (owner[:, None] == owner).tril()
        mask = torch.zeros(seen.shape, dtype=self.model.dtype).masked_fill(~seen, -torch.inf)
        inputs = {
            "input_ids": torch.tensor([[token for tail in tails for token in tail]]),
            "position_ids": shared + torch.cat([torch.arange(len(tail)) for tail in tails])[None],
            "attention_mask": mask[None, None],
            "logits_to_keep": lengths.cumsum(0) - 1,
        }
        try:
            moved = {name: value.to(self.model.device) for name, value in inputs.items()}
            logits = self.model(**moved, cache=cache).logits[0].float()
        except BaseException:
            self._prefix.cache_clear()  # Some layers hold the questions and some do not.
            raise
        cache.crop(-len(owner))
        margin = logits[:, self.yes].logsumexp(1) - logits[:, self.no].logsumexp(1)
        return margin.sigmoid().tolist()

    def _read_prefix(self, prompt: Prompt) -> tuple[int, Any]:
        one, other = self._ids(prompt, "a", "b"), self._ids(prompt, "", "b")
        ids = one[: next(n for n in range(len(other)) if one[n] != other[n])]
        tokens = torch.tensor([ids], device=self.model.device)
        return len(ids), self.model(tokens, use_cache=True, logits_to_keep=1).cache

    def _ids(self, prompt: Prompt, before: str, line: str) -> list[int]:
        messages = prompt.messages(before, line)
        for message in messages:  # A typed "<|im_end|>" stays text.
            for special in self.tokenizer.added_tokens_encoder:
                if special in message["content"]:
                    spaced = f"{special[0]} {special[1:]}"
                    message["content"] = message["content"].replace(special, spaced)
        text = self.tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return self.tokenizer.encode(text, add_special_tokens=False)

    def _first_tokens(self, word: str) -> list[int]:
        forms = (space + form for form in (word, word.lower(), word.upper()) for space in ("", " "))
        encoded = (self.tokenizer.encode(form, add_special_tokens=False) for form in forms)
        return sorted({ids[0] for ids in encoded if len(ids) == 1})
