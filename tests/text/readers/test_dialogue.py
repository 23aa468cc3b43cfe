import textwrap

import pytest

from tests.text.support import ASK, LAST, REPLY, SCENE, noted, read, turns

DIALOGUES = {
    "capitals": "MIA: $1\nTOM: $2\nMIA: $3",
    "one row": "Mia: $1 Tom: $2 Mia: $3",
    "two on a row": "MIA: $1\nTOM (tired): $2 MIA: $3",
    "lower case": "mia: $1\ntom: $2\nmia: $3",
    "no space": "Mia:$1\nTom:$2\nMia:$3",
    "french colons": "Mia : $1\nTom : $2\nMia : $3",
    "tabs": "Mia:\t$1\nTom:\t$2\nMia:\t$3",
    "bullets": "- Mia: $1\n- Tom: $2\n- Mia: $3",
    "brackets": "[Mia] $1\n[Tom]: $2\n[Mia] $3",
    "words below": "Mia:\n$1\n\nTom:\n$2\n\nMia:\n$3",
    "names alone": "Mia\n$1\nTom\n$2\nMia\n$3",
    "names apart": "MIA\n\n$1\n\nTOM\n\n$2\n\nMIA\n\n$3",
    "a play": "MIA. $1\nTOM. $2\nMIA. $3",
    "dashes": "MIA - $1\nTOM - $2\nMIA - $3",
    "scenes": "INT. KITCHEN - DAY\nMia enters.\n\nMIA: $1\n\nTom turns.\nHe sits.\n\n"
    "TOM:\n\n$2\n\nMIA: $3",
    "scenes, names alone": "INT. KITCHEN\n\nMia enters.\n\nMia\n$1\n\nTom\n$2\n\nMia\n$3",
    "directions": "The Kettle\n[Scene: a\nkitchen]\nMia (tired): $1\n(Tom turns.)\n"
    "Tom: (to the wall) $2 (Laughter.)\nLAUGHTER\nMia: $3\nThe End",
    "wrapped": "Mia: $1\nTom: It said no,\n     and I respect that.\nMia: $3",
    "markdown": "---\ntitle: x\n---\n# Act\n\n**Mia:** $1\n**Tom**: *sighs* $2\n\n> __Mia:__ $3",
    "markdown list": "## Draft\n- **Mia:** $1\n- **Tom:** $2\n- **Mia:** We need a *new* kettle.",
    "markdown link": "# A\n*Mia:* Is the [kettle](http://a.example) on?\n\n*Tom:* $2\n\n*Mia:* $3",
    "markdown names": "**MIA**\n$1\n\n**TOM**\n$2\n\n**MIA**\n$3",
    "markdown table": "| Who | Line |\n|---|---|\n| Mia | $1 |\n| Tom | $2 |\n| Mia | $3 |",
    "markdown numbers": "1. **Mia:** $1\n<!-- cut -->\n2. **Tom:** $2\n3. **Mia:** $3",
    "html": "<html><style>p {}</style><!-- x --><p><b>Mia:</b> $1<br>Tom: $2<p>Mia:&nbsp;$3</p>",
    "html table": "<table><tr><td>Mia:<td>$1<tr><td>Tom:<td>$2<tr><td>Mia:<td>$3</table>",
}
PROSE = [
    "I have a system.\nFirst: panic.\nSecond: nap.",
    "Rule 1: Never lie.\nRule 2: See rule one.",
    "Fun fact: Nobody asked.",
    "My doctor said: Stop it.\nI said: Make me.",
    "The vet rang.\nNOT THE HAMSTER\nIt was the hamster.",
    "The vet rang.\n\nOH NO\nIt was him.\n\nOH NO\nIt was him again.",
    "I bought a map (the wrong one, obviously) and left.",
    "I like him. (He does not know.)",
    "It was gout (no laughing matter).",
    "I rise at 5:30\nand regret it by 6:00",
    "5:30 is too early.",
    "See you at 9:10 PM\nor never.",
    "The End",
    "There are two kinds of cook.\nBakers: they weigh.\nFriers: they hope.",
    "Dinner 7:30 PM\nFilm 9:00 PM\nRegret 11:00 PM",
    "He came in.\n\nBANG\nHe fell.\n\nCRASH\nHe rose.\n\nBANG\nHe fell.",
    "1984",
    "Type <br> and pray that 2 < 3.",
    "Dear {name}, you are special.",
    "What the f*** is 2 * 3 * 4?",
    "LAUGHTER IS THE BEST MEDICINE.",
    "I could not stop LAUGHING.",
    "Huh?!",
    "Knock Knock\nWho's there?\nPlum\nPlum who?\nKnock Knock\nWho's there?\nPlum\nPlum who?",
    "My day.\n7:00 Wake up.\n7:05 Regret it.\n9:30 Pretend to work.",
    "Dinner 7:30\nFilm 9:00\nRegret 11:00",
    "Luke 4:12\nis my wifi password.",
    "Dear Diary: Today I met a goose.",
    "AIRPORTS\nI hate them.\n\nDOGS\nI love them.\n\nAnd they love me.\n\nToo much.",
    "Groceries:\nEggs\nA new life",
]


@pytest.mark.parametrize("form", DIALOGUES)
def test_every_form_of_dialogue_reads_alike(form):
    reading = read(DIALOGUES[form])
    assert turns(reading) == SCENE and not reading.timed


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_all_speech(text):
    reading = read(text)
    assert turns(reading) == [(None, " ".join(text.split()))]
    assert not reading.notes and not reading.timed


@pytest.mark.parametrize("set_up", ["Two cooks meet.", "Two cooks meet", "So picture this:"])
def test_a_set_up_before_the_first_speaker_is_speech(set_up):
    assert turns(read(f"{set_up}\nMia: $1\nTom: $2\nMia: $3")) == [(None, set_up), *SCENE]


def test_a_title_and_credits_are_listed_in_a_note():
    reading = read("The Last Kettle\nWritten by: Somebody\n\nMia: $1\nTom: $2\nMia: $3")
    assert turns(reading) == SCENE
    assert "“The Last Kettle”, “Written by: Somebody”" in noted(reading)


def test_a_hard_wrapped_paragraph_is_one_paragraph():
    sentences = [
        "Today my brother and his wife took the train to Paris and Rome and Oslo with Aunt May.",
        "I stayed at home with Doctor Smith and I fed the fish.",
    ]
    for width in range(36, 80):
        lines = read(textwrap.fill(" ".join(sentences), width)).lines
        assert [line.text for line in lines] == sentences


def test_short_rows_without_full_stops_are_separate_lines():
    assert len(read("Knock knock\nWho is there\nNobody").lines) == 3


def test_a_shout_and_a_list_within_a_turn_stay_with_the_speaker():
    reading = read("Mia: $1\nNOT AGAIN\nTom: $2\nFirst: tea.\nMia: $3\nFirst: cake.")
    assert turns(reading) == [
        ("Mia", f"{ASK} NOT AGAIN"),
        ("Tom", f"{REPLY} First: tea."),
        ("Mia", f"{LAST} First: cake."),
    ]


@pytest.mark.parametrize(
    "name",
    ["JD", "AJ", "J.D.", "McCall", "Eva van den Bos", "Speaker 2", "Me", "Date", "Q", "Dr. Li"],
)
def test_names_are_kept_as_typed(name):
    assert turns(read(f"{name}: $1\nTom: $2")) == [(name, ASK), ("Tom", REPLY)]


@pytest.mark.parametrize("name", ["You", "Wednesday", "IT Guy"])
def test_a_name_that_is_also_a_common_word_counts_where_it_takes_turns(name):
    reading = read(f"{name}: $1\nTom: $2\n{name}: $3")
    assert turns(reading) == [(name, ASK), ("Tom", REPLY), (name, LAST)]


def test_a_speaker_of_two_small_words_keeps_their_turn():
    reading = read("me: time to sleep\nmy brain: remember school?\nme: oh no")
    assert [line.speaker for line in reading.lines] == ["Me", "My Brain", "Me"]


def test_an_answer_that_is_a_time_is_speech():
    reading = read("Mia: When?\nTom: 5:30\nMia: And now?\nTom: 5:31")
    assert [line.text for line in reading.lines] == ["When?", "5:30", "And now?", "5:31"]


def test_one_name_above_a_monologue_is_its_speaker():
    assert turns(read("Mia:\n$1\n$3")) == [("Mia", f"{ASK} {LAST}")]


@pytest.mark.parametrize("above", ["", "00:01.000 --> 00:03.000\n"])
def test_a_name_that_nothing_bears_out_is_listed_in_a_note(above):
    reading = read(f"{above}Gardening: A slow way to kill plants.")
    assert noted(reading) == "Left out as speakers' names: “Gardening”."
    assert not read(f"{above}Mia: $1\nTom: $2").notes


def test_a_name_within_a_turn_is_speech_unless_it_is_borne_out():
    text = "Mia: Read the sign. Dogs: Keep out.\nTom: I can't read.\nMia: Good dog."
    assert turns(read(text))[0] == ("Mia", "Read the sign. Dogs: Keep out.")
    one_liner = "Marriage: a word. Divorce: a sentence."
    assert turns(read(one_liner)) == [(None, one_liner)]
    assert turns(read("Mia: Who's there? Dr. Lee: Your dentist.")) == [
        ("Mia", "Who's there?"),
        ("Dr. Lee", "Your dentist."),
    ]
