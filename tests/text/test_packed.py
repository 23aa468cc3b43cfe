import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Inches
from PIL import Image

from funny.core.errors import BadInput, LimitExceeded
from funny.text import packed
from funny.text.inputs import read_file, read_timed
from funny.text.readers import pdf, word
from tests.text.readers.test_screenplay import LAID_OUT, SIDE_BY_SIDE
from tests.text.support import ASK, LAST, REPLY, SCENE, filled, noted, turns


def write_pdf(path, pages):
    """Typed pages, in Courier."""
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", "", "<< /Subtype /Type1 /BaseFont /Courier >>"]
    for page in pages:
        rows = (row.replace("(", r"\(").replace(")", r"\)") for row in filled(page).splitlines())
        stream = "BT /F1 12 Tf 12 TL 90 750 Td " + " ".join(f"({row}) '" for row in rows) + " ET"
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects)} 0 R"
            " /Resources << /Font << /F1 3 0 R >> >> >>"
        )
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects[1] = f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n")
    return path


@pytest.mark.parametrize(
    "pages",
    [
        LAID_OUT.split("(CONTINUED)"),
        [SIDE_BY_SIDE],
        [
            "Kettle draft\n\nMia: $1\nTom: It said no,\n\nPage 1 of 2",
            "Kettle draft\n\nand I respect that.\nMia: $3\n\nPage 2 of 2",
        ],
    ],
    ids=["screenplay", "side by side", "page headings"],
)
def test_a_pdf_reads_as_its_text_does(tmp_path, pages):
    reading = read_file(write_pdf(tmp_path / "a.PDF", pages))
    assert [(line.speaker, line.text) for line in reading.lines] == SCENE and reading.notes


def test_a_scan_is_named_as_one(tmp_path):
    Image.new("L", (20, 20)).save(tmp_path / "a.pdf")
    with pytest.raises(BadInput, match=r"scan.*OCR"):
        read_file(tmp_path / "a.pdf")


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_a_damaged_document_gets_a_message(tmp_path, name):
    (tmp_path / name).write_text("not a document")
    with pytest.raises(BadInput, match="damaged"):
        read_file(tmp_path / name)


def test_pages_unpacked_size_text_and_time_are_bounded(tmp_path, monkeypatch, configure):
    with pytest.raises(LimitExceeded, match="300 pages"):
        pdf.extract(write_pdf(tmp_path / "a.pdf", ["Hi"] * 301))
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(1_100_000))
    monkeypatch.setattr(word, "MAX_UNPACKED_MB", 1)
    with pytest.raises(LimitExceeded, match="unpacks"):
        word.extract(tmp_path / "a.docx")
    configure(max_text_mb=0.00001)
    with pytest.raises(LimitExceeded, match="larger"):
        read_file(write_pdf(tmp_path / "b.pdf", ["$1"]))
    monkeypatch.setattr(packed, "MAX_SECONDS", 0)
    with pytest.raises(LimitExceeded, match="took over"):
        read_file(tmp_path / "b.pdf")


@pytest.mark.parametrize("form", ["styles", "indents", "table", "transcript"])
def test_a_word_document(tmp_path, form):
    document = docx.Document()
    document.add_heading("The kettle")
    for style in ("Character", "Dialogue", "Action"):
        document.styles.add_style(style, WD_STYLE_TYPE.PARAGRAPH)
    for second, (name, words) in enumerate(SCENE):
        if form == "styles":
            for text, style in (("Rain.", "Action"), (name, "Character"), (words, "Dialogue")):
                document.add_paragraph(text, style)
        elif form == "indents":
            for text, inches in (("Rain.", 0), (name.upper(), 2.2), (words, 1)):
                document.add_paragraph(text).paragraph_format.left_indent = Inches(inches)
        elif form == "table":
            left, right = document.add_table(1, 2).rows[0].cells
            left.text, right.text = name, words
        else:
            document.add_paragraph(f"\n{name}   0:0{second}\n{words}")
    document.save(tmp_path / "a.docx")
    reading = (read_timed if form == "transcript" else read_file)(tmp_path / "a.docx")
    assert turns(reading) == SCENE and "The kettle" in noted(reading)


def test_a_tracked_insertion_counts_and_a_deletion_does_not(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph(ASK)
    for change, words in (("del", REPLY), ("ins", f" {LAST}")):
        run = paragraph.add_run(words).element
        run.addprevious(wrapper := docx.oxml.OxmlElement(f"w:{change}"))
        wrapper.append(run)
    document.save(tmp_path / "a.docx")
    assert word.extract(tmp_path / "a.docx")[0] == f"{ASK} {LAST}"
