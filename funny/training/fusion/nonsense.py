"""Lines that are odd without being jokes, from which the model learns the difference."""

import random
import string
from collections.abc import Sequence

MIN_WORDS = 4  # A shorter line may still make sense when shuffled.
_THINGS = """apples bacon bananas batteries beans bleach bread butter candles carrots cereal cheese
chicken coffee cream cucumbers detergent eggs envelopes flour foil garlic glue grapes ham honey jam
ketchup lemons lettuce matches milk mushrooms mustard nails napkins oats oil onions oranges paint
pasta pears pens pepper potatoes rice salt sausages screws shampoo soap socks soup spinach sponges
stamps sugar tape tea tissues tomatoes toothpaste towels tuna vinegar yoghurt"""
THINGS = _THINGS.split()
AMOUNTS = ("two", "three", "six", "some", "more", "a dozen", "a bag of", "a box of", "500 g of")


def nonsense(text: str, vocabulary: Sequence[str], rng: random.Random) -> str:
    """In the place of `text`: its words shuffled, random words, random letters or a list."""
    kind = rng.random()
    if kind < 0.7 and len(set(text.split())) >= MIN_WORDS:
        return shuffled(text, rng)
    count = rng.randint(3, 9)
    kind = rng.random()
    if kind < 0.35:
        return " ".join(rng.choices(vocabulary, k=count))
    if kind < 0.65:
        return " ".join(_made_up_word(rng) for _ in range(rng.randint(1, 5)))
    things = rng.sample(THINGS, rng.randint(1, 6))
    items = [f"{rng.choice(AMOUNTS)} {one}" if rng.random() < 0.3 else one for one in things]
    return rng.choice([", ", ", ", " ", " and "]).join(items)


def shuffled(text: str, rng: random.Random) -> str:
    """With or without its punctuation. It needs two different words."""
    words = text.split()
    if rng.random() < 0.6:
        bare = [word.strip(".,?!").lower() or word for word in words]
        words = bare if len(set(bare)) > 1 else words
    order = list(words)
    while order == words:
        rng.shuffle(order)
    return " ".join(order)


def _made_up_word(rng: random.Random) -> str:
    if rng.random() < 0.5:
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 7)))
    onsets = [*"bdfgklmnprstvwz", "bl", "fl", "gr", "sn", "qu", "zh"]
    syllables = (rng.choice(onsets) + rng.choice("aeiou") for _ in range(rng.randint(1, 3)))
    return "".join(syllables) + rng.choice(["", "p", "x", "rk", "ble", "nt"])
