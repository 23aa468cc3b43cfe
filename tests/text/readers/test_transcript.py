import pytest

from tests.text.support import SCENE, UNNAMED, noted, read, turns

STARTS = [2, 5, 9]
NAMELESS = {
    "youtube": "0:0{n}\n{words}",
    "youtube, spelled": "0:0{n}\n{n} seconds\n{words}",
    "youtube, glued": "0:0{n}{n} seconds{words}",
    "one row": "00:0{n} {words}",
    "brackets": "[00:00:0{n}] {words}",
    "lyrics": "[00:0{n}.00]{words}",
    "whisper": "[00:0{n}.000 --> 00:0{n}.900]  {words}",
    "whisper.cpp": "[00:00:0{n}.000 --> 00:00:0{n}.900]   {words}",
    "faster-whisper": "[{n}.00s -> {n}.90s]  {words}",
}
NAMED = {
    "otter": "{name}  0:0{n}  \n{words}\n",
    "teams": "{name}   0:0{n}\n{words}",
    "teams, name above": "{name}\n0:0{n}\n{words}",
    "teams, older": "0:0:{n}.0 --> 0:0:{n}.90\n{name}\n{words}",
    "word": "00:00:0{n} {name}\n{words}",
    "zoom": "[{name}] 14:00:0{n}\n{words}\n",
    "rev": "{name} (00:0{n}):\n{words}\n",
    "rev, older": "{name}: (00:0{n})\n{words}\n",
    "one row": "{name} [00:00:0{n}]: {words}",
    "descript": "[00:00:0{n}] **{name}:** {words}\n",
    "time first": "00:0{n} - {name}: {words}",
    "whisperx": "[00:0{n}.000 --> 00:0{n}.900] [{name}]: {words}",
}


def transcript(form):
    parts = zip(STARTS, SCENE, strict=True)
    return "\n".join(form.format(n=n, name=name, words=words) for n, (name, words) in parts)


@pytest.mark.parametrize("app", NAMELESS)
def test_stamps_are_times(app):
    reading = read(transcript(NAMELESS[app]))
    assert turns(reading) == UNNAMED and reading.timed
    assert [line.start for line in reading.lines] == STARTS


@pytest.mark.parametrize("app", NAMED)
def test_names_are_speakers(app):
    reading = read(transcript(NAMED[app]))
    origin = STARTS[0] if app == "zoom" else 0  # Zoom writes the time of day.
    assert turns(reading) == SCENE and reading.timed
    assert [line.start + origin for line in reading.lines] == STARTS


def test_a_long_passage_is_cut_into_sentences_that_end_before_the_next():
    lines = read("Mia  0:00\n$1 $2 $3\n\nTom  0:05\nYes.\n\nMia  1:00\nGood.").lines
    assert [line.speaker for line in lines] == ["Mia"] * 3 + ["Tom", "Mia"]
    assert lines[2].end == 5 and lines[3].end < 6


def test_headers_and_footers_are_listed():
    footer = "Transcribed by https://otter.ai"
    reading = read(f"Weekly meeting\nMon, Feb 2 • 5:12\n\n{transcript(NAMED['otter'])}\n{footer}")
    assert turns(reading) == SCENE
    assert "Weekly meeting" in noted(reading) and footer in noted(reading)


def test_whispers_own_messages_are_not_speech():
    reading = read(f"Detected language: English\n{transcript(NAMELESS['whisper'])}")
    assert turns(reading) == UNNAMED and "Detected language" in noted(reading)


@pytest.mark.parametrize("words", ["5:30 is too early", "Tuesday 5:30", "Come at 5:30", "5:30"])
def test_a_spoken_time_is_not_a_stamp(words):
    text = f"[00:01] Hello.\n{words}\n[00:04] No.\n[00:06] Yes."
    assert turns(read(text)) == [(None, f"Hello. {words} No. Yes.")]


def test_a_name_in_small_letters_is_a_speaker():
    reading = read("mia park  0:01\n$1\n\ntom ray  0:04\n$2")
    assert [(line.speaker, line.start) for line in reading.lines] == [
        ("Mia Park", 1),
        ("Tom Ray", 4),
    ]


def test_round_stamps_a_few_seconds_apart_are_not_a_diary():
    assert [line.start for line in read("1:00 $1\n1:05 $2").lines] == [60, 65]


def test_youtubes_chapter_titles_are_not_speech():
    rows = ["Intro", "0:00", "good evening", "0:03", "i bought a kettle", "The kettle", "0:07"]
    result = read("\n".join([*rows, "it said no", "0:09", "and i respect that"]))
    said = " ".join(line.text for line in result.lines)
    assert said == "good evening i bought a kettle it said no and i respect that"
    assert "“The kettle”" in " ".join(result.notes)
