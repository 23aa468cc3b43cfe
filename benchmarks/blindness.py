"""How far a score moves when all that follows its line is a laugh, or silence instead."""

import wave
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import funny
from benchmarks.common import data_folder
from benchmarks.speed import sound_of
from funny.core.figures import Cell, Table
from funny.corpora.audacity import read_labels
from funny.export.subtitles import to_srt
from funny.media.decoded_files import SAMPLE_RATE

LINES = 10  # of each recording
OUTSTAYS = (0, 1.5)  # seconds for which the cue stays up after its last word
BEFORE, AFTER = 9, 3


def changes(file: Path, folder: Path) -> Iterator[list[float]]:
    analysis, sound = funny.analyze(file), sound_of(file)
    first, last = max(read_labels(file.with_suffix(".txt")), key=lambda span: span[1] - span[0])
    laugh = sound[round(first * SAMPLE_RATE) : round(min(last, first + AFTER) * SAMPLE_RATE)]
    spoken = [moment for moment in analysis.moments if moment.speech and moment.end > BEFORE]
    for moment in spoken[:: len(spoken) // LINES][:LINES]:
        end = round(moment.window_end * SAMPLE_RATE)
        head, start = (
            sound[max(0, end - BEFORE * SAMPLE_RATE) : end],
            moment.start - moment.window_end,
        )
        scores = np.zeros((len(OUTSTAYS), 2))
        for column, tail in enumerate((laugh, 0 * laugh)):
            with wave.open(str(folder / "a.wav"), "wb") as clip:
                clip.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
                clip.writeframes((32767 * np.append(head, tail)).astype(np.int16).tobytes())
            for row, outstay in enumerate(OUTSTAYS):
                length = len(head) / SAMPLE_RATE
                cue = replace(moment, start=max(0, length + start), end=length + outstay)
                cues = to_srt(replace(analysis, laughs=(), moments=(cue,)))
                (folder / "a.srt").write_text(cues, encoding="utf-8")
                found = funny.analyze(folder / "a.wav", folder / "a.srt")
                # Where the cue gave way to a transcript, there is no such line to compare.
                own = (one.score for one in found.moments if one.speech)
                scores[row, column] = next(own) if found.lines_from == "subtitles" else np.nan
        yield np.abs(scores[:, 0] - scores[:, 1]).tolist()


if __name__ == "__main__":
    files = sorted((data_folder() / "recordings").glob("*.opus"))
    with TemporaryDirectory() as scratch:
        moved = np.array([change for file in files for change in changes(file, Path(scratch))])
    rows: list[dict[str, Cell]] = [
        {
            "cue_outstays_by": outstay,
            "lines": int(np.isfinite(column).sum()),
            "mean": np.nanmean(column),
            "largest": np.nanmax(column),
            "above_0.05": int((column > 0.05).sum()),
        }
        for outstay, column in zip(OUTSTAYS, moved.T, strict=True)
    ]
    print(Table(f"The change in score, over {len(moved)} lines", rows).markdown())
