"""Ask the LLM that the settings name about a clip's lines, a few at a time."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched

from funny.core.errors import ModelUnavailable
from funny.core.records import Clip, Progress
from funny.core.settings import settings
from funny.llm import load_local_llm
from funny.llm.endpoint import Endpoint, host
from funny.llm.prompts import Prompt, set_ups
from funny.runtime.downloads import fetch
from funny.runtime.model_thread import in_turn

LINES_PER_TURN = 6
NOTE = "The LLM"  # starts each of the notes made here
# It says yes to most lines. These give it the best balanced accuracy on validation episodes, by
# `python -m benchmarks.llm`.
MEASURED_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
THRESHOLDS = {
    "zero-shot, generic": 0.642,
    "zero-shot, specific": 0.682,
    "few-shot, generic": 0.656,
    "few-shot, specific": 0.754,
}


class Judge:
    def __init__(self, cancel: threading.Event | None = None) -> None:
        self.cancel = cancel or threading.Event()
        self.endpoint = Endpoint(self.cancel) if host() else None
        if not self.endpoint:
            fetch(settings().llm_model)  # Here, where a long download holds up nobody else.
        self.label = (self.endpoint or in_turn(load_local_llm, self.cancel)).label

    def scores(self, prompt: Prompt, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
        """For each pair of the line before and the line."""
        found: list[float | None] = []
        for batch in batched(pairs, LINES_PER_TURN, strict=False):
            found += self._turn(prompt, batch)
        return [None if score is None else round(score, 4) for score in found]

    def threshold(self, prompt: Prompt) -> float:
        """The score above which it calls a line funny."""
        if self.endpoint or settings().llm_model != MEASURED_MODEL:
            return 0.5
        for name, set_up in set_ups().items():
            if prompt == set_up:
                return THRESHOLDS[name]
        return THRESHOLDS["few-shot, specific" if prompt.few_shot else "zero-shot, specific"]

    def _turn(self, prompt: Prompt, pairs: Sequence[tuple[str, str]]) -> Sequence[float | None]:
        if self.endpoint:
            return self.endpoint.scores(prompt, pairs)
        return in_turn(lambda: load_local_llm().scores(prompt, pairs), self.cancel)


def forgotten(clip: Clip) -> Clip:
    moments = tuple(replace(moment, llm_score=None) for moment in clip.analysis.moments)
    return replace(clip, analysis=replace(clip.analysis, moments=moments))


def stream(clip: Clip, prompt: Prompt, cancel: threading.Event) -> Iterator[Progress]:
    """Fill in the missing `llm_score`s. A failure becomes a note, and loses nothing else."""
    moments, label = list(clip.analysis.moments), clip.analysis.llm
    threshold = clip.analysis.llm_threshold
    notes = [note for note in clip.analysis.notes if not note.startswith(NOTE)]
    spoken = [index for index, moment in enumerate(moments) if moment.text]
    texts = ["", *(moments[index].text for index in spoken)]
    waiting = [n for n, index in enumerate(spoken) if moments[index].llm_score is None]

    def so_far() -> Clip:
        analysis = replace(clip.analysis, moments=tuple(moments), notes=tuple(notes), llm=label)
        return replace(clip, analysis=replace(analysis, llm_threshold=threshold))

    try:
        for first in range(0, len(waiting), LINES_PER_TURN):
            yield Progress("llm", first / len(waiting), so_far())
            if not first:
                judge = Judge(cancel)
                threshold = judge.threshold(prompt)
            batch, label = waiting[first : first + LINES_PER_TURN], judge.label
            scores = judge.scores(prompt, [(texts[n], texts[n + 1]) for n in batch])
            for n, score in zip(batch, scores, strict=True):
                moments[spoken[n]] = replace(moments[spoken[n]], llm_score=score)
    except ModelUnavailable as error:
        notes.append(str(error) if str(error).startswith(NOTE) else f"{NOTE} failed. {error}")
    else:
        if refused := sum(moments[index].llm_score is None for index in spoken):
            notes.append(f"{NOTE} answered neither yes nor no for {refused} of the lines.")
        if waiting and judge.endpoint and judge.endpoint.plain_answers:
            notes.append(f"{NOTE} gave no probabilities, so its scores are a plain 0 or 1.")
    yield Progress("done", 1, so_far())
