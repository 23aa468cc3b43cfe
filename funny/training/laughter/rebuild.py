"""Rebuild the default laughter detector from a data folder."""

from pathlib import Path

from funny.core.figures import Table
from funny.runtime import hub
from funny.training import model_cards
from funny.training.laughter import own_labels
from funny.training.laughter.fit import train_detector


def rebuild_laughter(data: Path, music: Path, output: Path, seed: int) -> list[Table]:
    hub.check_output(output)
    detector, validation = train_detector(data, music, seed)
    detector.save(output)
    labelled = own_labels.read_folder(data / "recordings")
    tables = [validation, own_labels.judge(labelled, own_labels.find(detector, labelled))]
    model_cards.write_laughter(output, detector.config, tables)
    return tables
