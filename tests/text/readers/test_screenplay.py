import pytest

from funny.core.errors import BadInput
from tests.text.support import ASK, REPLY, SCENE, noted, read, turns

LAID_OUT = """
                         THE KETTLE

                         Written by
                          Somebody

FADE IN:

12   INT. KITCHEN - NIGHT                          12

MIA (30s) comes in. A loud
BANG
comes from the hall.

                    MIA
          $1                            *

                    TOM (O.S.)
               (not looking up from
               the paper)
          It said no, and
                    (MORE)

                                            (CONTINUED)
                                                      2.
12   CONTINUED:                                    12

                    TOM (O.S.) (CONT'D)
          I respect that.

THE KETTLE

stares back.

                    MIA
          $3

                                              CUT TO:
"""
SIDE_BY_SIDE = """INT. KITCHEN - NIGHT

Both talk at once.

          MIA                           TOM
     Is the kettle on?             It said no, and I
                                   respect that.

                    MIA
          $3
"""
SITCOM = """COLD OPEN

INT. KITCHEN - NIGHT

(MIA ENTERS WITH A CUP)

                    MIA

          $1

                    TOM

          (SHRUGS) It said no,

          and I respect that.

SHE SITS DOWN.

                    MIA

          $3
"""
FOUNTAIN = """Title: The Kettle
Author: Somebody

# Act one
= They argue.

.THE KITCHEN

MIA
(yawning)
Is the *kettle* on? [[louder?]]

@Tom ^
It said no,
[[keep this]]
and I _respect_ that.

!SILENCE
It hangs there.

/* TOM
Cut me.

*/
MIA (CONT'D)
~$3

> THE END <
"""
FORMS = {
    "laid out": LAID_OUT,
    "tabs": LAID_OUT.replace(" " * 10, "\t\t"),
    "side by side": SIDE_BY_SIDE,
    "sitcom": SITCOM,
    "fountain": FOUNTAIN,
    "no indents": "INT. KITCHEN\n\nShe waits.\n\nMIA\n$1\n\nHe sighs.\n\nTOM\n$2\n\nMIA\n$3",
    "no heading": "MIA\n$1\n\nHe sighs.\n\nTOM\n$2\n\nMIA\n$3",
    "no blank rows": "INT. KITCHEN\nShe waits.\nMIA\n$1\nTOM\n(flat)\n$2\n2.\nMIA\n$3",
    "spaced": "INT. KITCHEN\n\nShe waits.\n\nMIA\n\n$1\n\nTOM\n\n(flat)\n\n$2\n\nOh.\n\nMIA\n\n$3",
}


def paragraph(kind, *runs):
    return f'<Paragraph Type="{kind}">{"".join(f"<Text>{run}</Text>" for run in runs)}</Paragraph>'


@pytest.mark.parametrize("form", FORMS)
def test_only_dialogue_is_anybodys_line(form):
    reading = read(FORMS[form])
    assert [(line.speaker, line.text) for line in reading.lines] == SCENE
    assert reading.notes and not reading.timed


def test_what_is_left_out_is_listed():
    notes = noted(read(LAID_OUT))
    assert all(text in notes for text in ("stares back.", "(not looking up from the paper)", "2."))


@pytest.mark.parametrize("words", ["OK", "NO WAY", "42", "42.", "TOM"])
@pytest.mark.parametrize("indent", ["", " " * 10])
def test_a_short_answer_is_not_a_name_or_a_page_number(words, indent):
    speeches = [("MIA", ASK), ("TOM", words), ("MIA", REPLY)]
    text = "\n\n".join(f"{indent * 2}{name}\n{indent}{said}" for name, said in speeches)
    assert turns(read(f"INT. HALL\n\n{text}")) == [("Mia", ASK), ("Tom", words), ("Mia", REPLY)]


def test_final_draft_with_dual_dialogue_styled_runs_and_a_title_page():
    dual = [("Character", "MIA"), ("Dialogue", "Is the ", "kettle", " on?")]
    dual += [("Character", "TOM (V.O.)"), ("Parenthetical", "(flat)"), ("Dialogue", "$2")]
    both = "".join(paragraph(*element) for element in dual)
    reading = read(
        f"<?xml version='1.0' encoding='UTF-8'?><FinalDraft><Content>{paragraph('Action', 'Rain.')}"
        f"<Paragraph><DualDialogue>{both}</DualDialogue></Paragraph>"
        f"{paragraph('Character', 'MIA')}{paragraph('Dialogue', '$3')}</Content>"
        f"<TitlePage><Content>{paragraph('Dialogue', 'Kettle')}</Content></TitlePage></FinalDraft>"
    )
    assert turns(reading) == SCENE and "Rain." in noted(reading) and "Kettle" in noted(reading)


@pytest.mark.parametrize(
    "text", ["<FinalDraft><Content>", '<!DOCTYPE a [<!ENTITY b "c">]><FinalDraft>&b;</FinalDraft>']
)
def test_broken_xml_and_entities_are_refused(text):
    with pytest.raises(BadInput, match="Final Draft"):
        read(text)
