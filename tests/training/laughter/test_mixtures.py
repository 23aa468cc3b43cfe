import numpy as np
import pytest

from funny.laughter.network import APPLAUSE, LAUGHTER, OUTPUTS, RATE, SPEECH
from funny.media.decoded_files import SAMPLE_RATE
from funny.training.laughter import generated
from funny.training.laughter.effects import FRAME
from funny.training.laughter.mixtures import FRAMES, Mixer, Show
from funny.training.laughter.sounds import FOLDERS, Sound

pytestmark = pytest.mark.models

PITCHES = {"laughter": 1000, "applause": 3000}  # Every other sound hums at 200 Hz.


def tone(hertz, seconds=8):
    return np.sin(2 * np.pi * hertz * np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE, dtype="f")


def spectra(samples):
    """One for each frame, with a bin for each 25 Hz."""
    return np.abs(np.fft.rfft(samples.reshape(-1, FRAME) * np.hanning(FRAME))) ** 2


@pytest.fixture(scope="module")
def pool():
    roles = [*FOLDERS.values(), "music", "piano", "song", "applause"]
    return {role: [Sound(tone(PITCHES.get(role, 200)), np.ones(8 * RATE, bool))] for role in roles}


def test_a_seed_fixes_the_mixtures(pool):
    first, second = Mixer(pool, 3), Mixer(pool, 3)
    for _ in range(5):
        samples, labels = first.mixture()
        assert (samples.shape, labels.shape) == ((FRAMES * FRAME,), (FRAMES, OUTPUTS))
        np.testing.assert_equal(second.mixture(), (samples, labels))


@pytest.mark.parametrize(("output", "role"), [(LAUGHTER, "laughter"), (APPLAUSE, "applause")])
def test_a_label_lies_where_its_sound_is(pool, output, role):
    mixer, pitch = Mixer(pool, 0), PITCHES[role] / RATE
    _, sounds, labels = zip(*(mixer.tracks() for _ in range(20)), strict=True)
    power = spectra(np.concatenate(sounds))[:, int(0.8 * pitch) : int(1.25 * pitch)].sum(1)
    labelled = np.concatenate(labels)[:, output]
    assert np.median(power[labelled]) > 100 * np.median(power[~labelled])


def test_a_shows_labels_keep_their_place_at_any_speed(pool):
    laughing = np.arange(14 * RATE) // RATE % 2 == 1
    samples = np.where(np.repeat(laughing, FRAME), tone(1000, 14), tone(200, 14))
    labels = np.zeros((len(laughing), OUTPUTS), np.float32)
    labels[:, LAUGHTER], labels[:, SPEECH] = laughing, ~laughing
    mixer = Mixer(pool, 0, [Show(samples, 0 * samples, labels)])
    for _ in range(10):
        piece, labels = mixer.remixed_show()
        high = spectra(piece).argmax(1) > 500 / RATE
        assert np.mean(high == labels[:, LAUGHTER]) > 0.95


def test_singing_holds_the_vowels_and_keeps_the_pauses():
    active = np.arange(3 * RATE) // RATE != 1
    speech = tone(150, 3) * np.repeat(active, FRAME)
    song, voiced = generated.sung(np.random.default_rng(0), speech, active)
    assert voiced.sum() > 1.2 * active.sum()
    assert (~voiced).sum() == pytest.approx(RATE, abs=1)
    assert np.mean((spectra(song).sum(1) > 1) == voiced) > 0.97
