"""The pitch of a voice, from the peak of each frame's autocorrelation."""

import numpy as np

from funny.media.decoded_files import SAMPLE_RATE

HOP, FFT = 480, 1024  # samples
LOWEST_HZ, HIGHEST_HZ = 70, 500
VOICED_DB = 25  # below the loudest frame
MIN_PERIODICITY = 0.5  # tells a voice from noise


def power_spectrum(samples: np.ndarray) -> np.ndarray:
    """(frequencies, frames), with frame n centred on sample n * HOP."""
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, FFT // 2), FFT)[::HOP]
    return np.abs(np.fft.rfft(frames * np.hanning(FFT + 1)[:-1])).T ** 2


def pitch_hz(power: np.ndarray) -> np.ndarray:
    """For each frame of a power spectrum; NaN where there is no voice."""
    correlation = np.fft.irfft(power, axis=0)
    shortest, longest = SAMPLE_RATE // HIGHEST_HZ, SAMPLE_RATE // LOWEST_HZ
    lags = correlation[shortest:longest] / (correlation[0] + 1e-12)
    is_loud = power.max(0) > power.max() * 10 ** (-VOICED_DB / 10)
    voiced = is_loud & (lags.max(0) > MIN_PERIODICITY) & (lags.argmax(0) > 0)
    return np.where(voiced, SAMPLE_RATE / (shortest + lags.argmax(0)), np.nan)
