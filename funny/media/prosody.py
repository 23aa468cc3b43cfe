"""The spectrogram and the pitch curve of a stretch of a preview, for looking at."""

from pathlib import Path

import numpy as np
from scipy import signal

from funny.media import preview as previews
from funny.media.decoded_files import PREVIEW_SAMPLE_RATE, SAMPLE_RATE
from funny.media.pitch import FFT, HOP, pitch_hz, power_spectrum

BANDS = 64
LOWEST_HZ, HIGHEST_HZ = 60, 7000
RANGE_DB = 60  # below the loudest


def measure(preview: Path, start: float, end: float) -> tuple[np.ndarray, ...] | None:
    """Times, band centres, levels (bands, times) and pitch, which is NaN without a voice."""
    mono = previews.sound(preview, start, max(start, end)).mean(0)
    if len(mono) < PREVIEW_SAMPLE_RATE / 2 or not mono.any():
        return None
    power = power_spectrum(signal.resample_poly(mono, SAMPLE_RATE, PREVIEW_SAMPLE_RATE))
    hertz = np.geomspace(LOWEST_HZ, HIGHEST_HZ, BANDS)
    firsts = (hertz * FFT / SAMPLE_RATE).round().astype(int)
    levels = 10 * np.log10(np.maximum.reduceat(power, firsts) + 1e-12)
    levels = np.maximum(levels - levels.max(), -RANGE_DB)
    pitch = pitch_hz(power)
    return start + np.arange(len(pitch)) * HOP / SAMPLE_RATE, hertz, levels, pitch
