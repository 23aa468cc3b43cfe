"""One small scene, which the readers' tests dress up in every form."""

from itertools import groupby

from funny.text.inputs import read_pasted

ASK, REPLY, LAST = "Is the kettle on?", "It said no, and I respect that.", "We need a new kettle."
SCENE = [("Mia", ASK), ("Tom", REPLY), ("Mia", LAST)]
UNNAMED = [(None, f"{ASK} {REPLY} {LAST}")]


def filled(template):
    return template.replace("$1", ASK).replace("$2", REPLY).replace("$3", LAST)


def read(template, name="pasted"):
    return read_pasted(filled(template), name)


def turns(reading):
    by_speaker = groupby(reading.lines, lambda line: line.speaker)
    return [(speaker, " ".join(line.text for line in lines)) for speaker, lines in by_speaker]


def noted(reading):
    return " ".join(reading.notes)
