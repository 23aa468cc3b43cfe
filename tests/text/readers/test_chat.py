import pytest

from tests.text.support import ASK, LAST, REPLY, SCENE, noted, read, turns

MESSAGES = {
    "whatsapp android": "2/5/26, 8:0{n}\u202fPM - {name}: {words}",
    "whatsapp 24 hours": "05.02.26, 20:0{n} - {name}: {words}",
    "whatsapp iphone": "\u200e[05/02/2026, 20:0{n}:11] {name}: {words}",
    "whatsapp web": "[8:0{n} pm, 05/02/2026] {name}: {words}",
    "slack": "{name}  8:0{n} PM\n{words}\n:joy: 2\n",
    "slack, time below": "{name}\n  8:0{n} PM\n{words} (edited)",
    "slack, brackets": "{name} [8:0{n} PM]\n{words}",
    "discord": "{name} — Today at 8:0{n} PM\n{words}",
    "discord, dated": "{name} — 02/05/2026 20:0{n}\n{words}",
    "discord, time below": "{name}\n — \nYesterday at 8:0{n} PM\n{words}",
    "discord export": "[05-Feb-26 08:0{n} PM] {name}\n{words}\n",
    "telegram": "{name}, [05.02.2026 20:0{n}]\n{words}\n",
    "telegram mac": "{name}, [5 Feb 2026 at 8:0{n}:11 PM]:\n{words}\n",
    "teams": "[8:0{n} PM] {name}\n{words}",
    "zoom": "20:0{n}:11 From {name} to Everyone:\n\t{words}",
    "zoom, one row": "20:0{n}:11\t From  {name} : {words}",
    "irc": "[20:0{n}] <{name}> {words}",
    "plain": "[8:0{n} PM] {name}: {words}",
}


@pytest.mark.parametrize("app", MESSAGES)
def test_names_are_speakers_and_stamps_are_not_words(app):
    rows = (MESSAGES[app].format(n=n, name=x[0], words=x[1]) for n, x in enumerate(SCENE))
    reading = read("\n".join(rows))
    assert turns(reading) == SCENE and not reading.timed


def test_discord_gives_todays_messages_no_date():
    assert turns(read("Mia — Yesterday at 20:00\n$1\nTom — 20:01\n$2\nMia — 20:02\n$3")) == SCENE


def test_notices_are_listed_and_a_message_may_have_several_rows():
    reading = read(
        "2/5/26, 8:00 PM - Mia added Tom\n2/5/26, 8:01 PM - Mia: $1\n"
        "2/5/26, 8:02 PM - Tom: <Media omitted>\n2/5/26, 8:02 PM - Tom: $2\nPlan: tea\nFriday\n"
        "Dinner 7:30 PM\n8:00\n2/5/26, 8:03 PM - Mia: $3"
    )
    said = f"{REPLY} Plan: tea Friday Dinner 7:30 PM 8:00"
    assert turns(reading) == [("Mia", ASK), ("Tom", said), ("Mia", LAST)]
    assert "Mia added Tom" in noted(reading) and "<Media omitted>" in noted(reading)
