"""Subtitles and scripts in, lines out."""
