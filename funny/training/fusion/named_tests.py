"""`funny evaluate DATA --test NAME`: the measurements behind the default checkpoint's card."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial

from funny.core.errors import BadInput
from funny.scoring.scorer import Scorer
from funny.training.fusion import attention_check
from funny.training.fusion.ablations import CrossValidation
from funny.training.fusion.default_data import COMEDIANS, FRIENDS, MELD, SEINFELD, DefaultData
from funny.training.fusion.evaluation import Findings, evaluate
from funny.training.fusion.joke_pairs import judge_pairs
from funny.training.fusion.scoreboard import scoreboard
from funny.training.fusion.texts import SITCOMS, STAND_UP, TED, WHITE_HOUSE

FRIENDS_TITLE = "Friends test episodes"
RECORDINGS_TITLE = "Labelled recordings, through transcription"
TEXT_TESTS = {  # a title, the source and show, and how many lines of random passages
    "friends": (FRIENDS_TITLE, SITCOMS, FRIENDS, None),
    "seinfeld": ("Seinfeld test episodes", SITCOMS, SEINFELD, 2000),
    "standup": ("Unseen comedians", STAND_UP, None, 2000),
    "ted": ("Unseen TED speakers", TED, None, 1500),
    "white-house": ("Unseen months of White House speeches", WHITE_HOUSE, None, 1500),
}
TESTS = (*TEXT_TESTS, "recordings", "open-mic", "clips", "pairs", "attention", "llm")


class NamedTests:
    def __init__(self, data: DefaultData, scorer: Scorer) -> None:
        self.data, self.scorer = data, scorer

    def run(self, names: Iterable[str]) -> Findings:
        tests: dict[str, Callable[[], Findings]] = {
            **{name: partial(self._text, name) for name in TEXT_TESTS},
            "recordings": self._recordings,
            "open-mic": self._open_mic,
            "clips": self._clips,
            "pairs": lambda: Findings([judge_pairs(self.scorer)]),
            "attention": lambda: Findings(attention_check.measure(self.data.folder, self.scorer)),
            "llm": self._llm,
        }
        if unknown := [name for name in names if name not in tests]:
            raise BadInput(f"There is no test {unknown[0]}; choose among {', '.join(tests)}.")
        return sum((tests[name]() for name in names), Findings([]))

    def _text(self, name: str) -> Findings:
        title, source, show, lines = TEXT_TESTS[name]
        return evaluate(title, self.scorer, self.data.lines(source, show, "test", lines), name)

    def _recordings(self) -> Findings:
        return evaluate(RECORDINGS_TITLE, self.scorer, self.data.labelled_recordings, "recordings")

    def _open_mic(self) -> Findings:
        title = "Transcribed stand-up, leaving one comedian out"
        return self._cross_validation.findings(title, "open-mic", list(COMEDIANS.values()))

    def _clips(self) -> Findings:
        title = "Clips of Friends, leaving their episodes out"
        return self._cross_validation.findings(title, "clips", [MELD])

    def _llm(self) -> Findings:
        friends = self.data.lines(SITCOMS, FRIENDS, "test")
        return Findings([scoreboard(FRIENDS_TITLE, self.scorer, friends, "llm-friends")])

    @cached_property
    def _cross_validation(self) -> CrossValidation:
        """The checkpoint has seen the recordings, so its recipe is run again without each part."""
        return CrossValidation(
            self.scorer.config, self.data.recorded, self.data.training, rivals=True
        )
