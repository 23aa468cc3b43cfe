"""Tables of figures, for the terminal, JSON and model cards."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

FIGURES = "figures.json"  # beside a checkpoint
# A checkpoint of format 1 stored its tables without keys.
FORMAT_1_KEYS = {
    "Friends test episodes": "friends",
    "Labelled recordings, through transcription": "recordings",
    "LLM scoreboard: Friends test episodes": "llm-friends",
    "LLM scoreboard: Labelled recordings, through transcription": "llm-recordings",
}

Cell = str | int | float | tuple[float, float] | None


@dataclass(frozen=True)
class Table:
    title: str
    rows: Sequence[dict[str, Cell]]
    notes: Sequence[str] = field(default=())
    key: str = ""  # by which code finds the table, whatever its title says

    @property
    def header(self) -> list[str]:
        return [
            name.replace("_", " ").replace("auc", "AUC").replace("f1", "F1")
            for name in self.rows[0]
        ]

    @property
    def cells(self) -> list[list[str]]:
        return [[_shown(cell) for cell in row.values()] for row in self.rows]

    def markdown(self) -> str:
        rows = [self.header, ["---"] * len(self.header), *self.cells]
        lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
        return "\n\n".join([f"### {self.title}", "\n".join(lines), *self.notes])


def write_figures(folder: Path, tables: Sequence[Table]) -> None:
    (folder / FIGURES).write_text(json.dumps([asdict(table) for table in tables]) + "\n")


def read_figures(folder: Path) -> list[Table]:
    file = folder / FIGURES
    tables = json.loads(file.read_text()) if file.exists() else []
    return [Table(**{"key": FORMAT_1_KEYS.get(table["title"], "")} | table) for table in tables]


def _shown(cell: Cell) -> str:
    if isinstance(cell, tuple | list):
        return f"{cell[0]:.3f} to {cell[1]:.3f}"
    return "–" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell)
