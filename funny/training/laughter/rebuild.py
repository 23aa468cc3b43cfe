"""The recipe of the default detector: a first one labels real shows for the second to learn."""

from dataclasses import replace
from pathlib import Path

from torch.nn import functional

from funny.core.figures import Table
from funny.laughter.detector import Detector
from funny.laughter.network import Head
from funny.runtime import hub
from funny.training.laughter import own_labels, validation
from funny.training.laughter.card import write_card
from funny.training.laughter.fit import encode_mixtures, fit_head
from funny.training.laughter.mixtures import Mixer
from funny.training.laughter.shows import label_shows, read_shows
from funny.training.laughter.sounds import read_sounds, with_generated

START = Path(__file__).parent / "start"  # the detector of 0.1.0, from 7,000 simpler mixtures
FIRST_MIXTURES, FIRST_EPOCHS = 1500, 3
SECOND_MIXTURES, SECOND_EPOCHS = 3000, 4
VALIDATION_MIXTURES = 400
GENERATED, HELD_OUT_GENERATED = 300, 40
LEARNING_RATE = 1e-3


def rebuild_laughter(data: Path, music: Path, output: Path, seed: int) -> list[Table]:
    hub.check_output(output)
    labelled = own_labels.read_folder(data / "recordings")
    sounds, held_out_sounds = read_sounds(data, music)
    recordings, held_out_recordings = read_shows(data)
    detector = starting_detector()

    pool = with_generated(sounds, seed, GENERATED)
    examples = encode_mixtures(detector, Mixer(pool, seed), FIRST_MIXTURES)
    fit_head(detector.head, examples, FIRST_EPOCHS, LEARNING_RATE, seed)

    shows, cuts = label_shows(detector, recordings)
    _, held_out_cuts = label_shows(detector, held_out_recordings)
    examples += encode_mixtures(detector, Mixer(pool | cuts, seed + 1, shows), SECOND_MIXTURES)
    fit_head(detector.head, examples, SECOND_EPOCHS, LEARNING_RATE, seed)

    held_out = with_generated(held_out_sounds, seed + 1, HELD_OUT_GENERATED) | held_out_cuts
    trial = validation.run_trial(detector, Mixer(held_out, seed), VALIDATION_MIXTURES)
    detector.config = validation.tuned(detector.config, trial)
    detector.save(output)

    saved = Detector.load(str(output))  # in half precision, as users get it
    test = own_labels.judge(labelled, own_labels.find(saved, labelled))
    tables = [*validation.figures(saved.config, trial), test]
    write_card(output, saved.config, tables)
    return tables


def starting_detector() -> Detector:
    """The detector in START, with a new output that hears no applause yet."""
    detector = Detector.load(str(START))
    detector.config = replace(detector.config, applause_threshold=0.5)
    weights = detector.head.state_dict()
    weights["classify.weight"] = functional.pad(weights["classify.weight"], (0, 0, 0, 1))
    weights["classify.bias"] = functional.pad(weights["classify.bias"], (0, 1), value=-2.5)
    detector.head = Head(detector.config).to(detector.encoder.device).eval()
    detector.head.load_state_dict(weights)
    return detector
