"""The spectrogram and the pitch curve of a stretch of a preview, for looking at."""

from pathlib import Path

import numpy as np
import torch
from torchaudio import functional

from funny.media import preview as previews
from funny.media.decoded_files import PREVIEW_SAMPLE_RATE, SAMPLE_RATE

HOP, FFT, BANDS = 480, 1024, 64
LOWEST_HZ, HIGHEST_HZ = 60, 7000
PITCH_HZ = (70, 500)
RANGE_DB, VOICED_DB = 60, 25  # below the loudest
MIN_PERIODICITY = 0.5


def measure(preview: Path, start: float, end: float) -> tuple[np.ndarray, ...] | None:
    """Times, band centres, levels (bands, times) and pitch, which is NaN without a voice."""
    mono = torch.from_numpy(previews.sound(preview, start, max(start, end)).mean(0))
    if len(mono) < PREVIEW_SAMPLE_RATE / 2 or not mono.any():
        return None
    sound = functional.resample(mono, PREVIEW_SAMPLE_RATE, SAMPLE_RATE)
    power = functional.spectrogram(sound, 0, torch.hann_window(FFT), FFT, HOP, FFT, 2, False)
    hertz = np.geomspace(LOWEST_HZ, HIGHEST_HZ, BANDS)
    firsts = (hertz * FFT / SAMPLE_RATE).round().astype(int)
    levels = 10 * np.log10(np.maximum.reduceat(power.numpy(), firsts) + 1e-12)
    levels = np.maximum(levels - levels.max(), -RANGE_DB)

    # The peak of each frame's autocorrelation, which also tells a voice from noise.
    correlation = np.fft.irfft(power.numpy(), axis=0)
    shortest, longest = (SAMPLE_RATE // limit for limit in reversed(PITCH_HZ))
    lags = correlation[shortest:longest] / (correlation[0] + 1e-12)
    voiced = (lags.max(0) > MIN_PERIODICITY) & (levels.max(0) > -VOICED_DB) & (lags.argmax(0) > 0)
    pitch = np.where(voiced, SAMPLE_RATE / (shortest + lags.argmax(0)), np.nan)
    return start + np.arange(len(pitch)) * HOP / SAMPLE_RATE, hertz, levels, pitch
