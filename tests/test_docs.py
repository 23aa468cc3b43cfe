import re
import subprocess
import sys
from pathlib import Path

import typer

from funny.cli import app
from funny.core.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_setting_is_documented_and_no_other():
    documented = re.findall(r"^\| `FUNNY_(\w+)`", (ROOT / "docs" / "settings.md").read_text(), re.M)
    assert sorted(documented) == sorted(name.upper() for name in Settings.model_fields)


def test_every_command_is_documented():
    text = "".join(page.read_text() for page in PAGES)
    assert [
        name for name in typer.main.get_command(app).commands if f"funny {name}" not in text
    ] == []


def test_every_link_leads_somewhere():
    links = [(p, x) for p in PAGES for x in re.findall(r"\]\((?!http|#)([^)#]+)", p.read_text())]
    assert links and [link for page, link in links if not (page.parent / link).exists()] == []


def test_the_command_line_and_the_server_start_without_the_models_libraries():
    code = """import sys, funny.cli
assert not {"numpy", "pydantic"} & set(sys.modules)
import funny.web.launch
print(sorted({"torch", "transformers", "cv2", "sklearn"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
