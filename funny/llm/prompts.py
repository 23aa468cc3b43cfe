"""What the LLM is told: zero-shot or few-shot, with a generic or a task-specific system prompt."""

from dataclasses import dataclass

from funny.core.errors import LimitExceeded
from funny.core.settings import settings

SYSTEM_PROMPTS = {
    "generic": "You are a helpful and honest assistant. Answer briefly.",
    "specific": (
        "You judge comedy dialogue. You read a line, with the line before it, and say whether a "
        "studio audience would laugh after it. Punchlines, irony, insults and absurd replies get "
        "laughs; plain questions and information do not. Answer Yes or No."
    ),
}
MAX_LINE_CHARACTERS = 400

# Written for this prompt, so that none comes from an episode under test.
FUNNY = (
    ("How was the marathon?", "Wonderful. I had a window seat."),
    ("Did you cook this yourself?", "The fire brigade helped near the end."),
    ("Are you even listening to me?", "What a strange way to start a conversation."),
    ("You said you were quitting sugar.", "I am. This is the leaving party."),
    ("Is that my shirt?", "It was."),
    ("What did the doctor say?", "Mostly 'wow'."),
    ("I need an honest opinion.", "No, you don't."),
    ("We have a savings plan, right?", "Of course. It's called your mother."),
    ("He seems nice.", "So does a swan, from the shore."),
    ("Why is there a goat in the lift?", "He's not good with stairs."),
)
UNFUNNY = (
    ("Where are you going?", "I have to pick up my sister at six."),
    ("Hi, come in.", "Thanks. Is Tom home yet?"),
    ("I didn't get the job.", "Oh, I'm so sorry."),
    ("Do you want some coffee?", "Yes, please."),
    ("What happened?", "The train was late, so I walked."),
    ("Can I ask you something?", "Sure, what is it?"),
    ("The meeting has moved.", "Okay, I'll let the others know."),
    ("Have you seen my keys?", "I think they're in the kitchen."),
    ("I should go.", "All right. Call me tomorrow."),
    ("Who was that on the phone?", "Someone from the bank."),
)

Message = dict[str, str]


@dataclass(frozen=True)
class Prompt:
    system: str = SYSTEM_PROMPTS["specific"]
    few_shot: bool = True

    def __post_init__(self) -> None:
        if len(self.system) > (limit := settings().max_prompt_characters):
            raise LimitExceeded(f"The prompt is longer than the limit of {limit:,} characters.")

    def messages(self, before: str, line: str) -> list[Message]:
        turns = [("system", self.system)]
        for number, pair in enumerate(zip(FUNNY, UNFUNNY, strict=True) if self.few_shot else ()):
            examples = list(zip(pair, ("Yes", "No"), strict=True))
            # A strict alternation would teach "the opposite of the last answer".
            for example, answer in examples[:: -1 if number % 3 == 1 else 1]:
                turns += [("user", question(*example)), ("assistant", answer)]
        turns.append(("user", question(before, line)))
        return [{"role": role, "content": content} for role, content in turns]


def question(before: str, line: str) -> str:
    context = f"Before: {before[-MAX_LINE_CHARACTERS:]}\n" if before else ""
    return f"{context}Line: {line[-MAX_LINE_CHARACTERS:]}\nIs the line funny? Yes or No."


def set_ups() -> dict[str, Prompt]:
    return {
        f"{shots}, {kind}": Prompt(system, few_shot=shots == "few-shot")
        for shots in ("zero-shot", "few-shot")
        for kind, system in SYSTEM_PROMPTS.items()
    }
