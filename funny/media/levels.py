"""How loud a sound is."""

import numpy as np

from funny.media.decoded_files import SAMPLE_RATE


def at_standard_level(samples: np.ndarray) -> np.ndarray:
    """Scale to a fixed loudness, so that the volume of a recording does not matter."""
    return samples * (0.05 / max(float(np.sqrt(np.mean(samples**2))), 1e-4))


def level_db(samples: np.ndarray, rate: int) -> np.ndarray:
    """Loudness in decibels below full scale, `rate` times a second."""
    size = SAMPLE_RATE // rate
    blocks = samples[: len(samples) // size * size].reshape(-1, size)
    return 10 * np.log10(np.mean(blocks**2, axis=1) + 1e-10)
