"""Commands that put jokes side by side."""

import typer

app = typer.Typer()
