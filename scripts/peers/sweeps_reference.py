"""Prints harness/feature/testdata/sweeps.csv: the bands of real measurements, by plain deconvolution with SciPy.

Its argument is the folder `sweeps` of the public data. The gate and the bands are the defaults of the preset response.
"""
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.io import wavfile

type Floats = NDArray[np.float64]

RATE, GATE, LEAD, FRAME, BANDS, TOP = 48000, 480, 96, 2048, 40, 20000


def gains(probe: Floats, take: Floats) -> Floats:
    size = fft.next_fast_len(len(probe) + len(take))
    impulse = fft.irfft(fft.rfft(take, size) / fft.rfft(probe, size), size)
    start = np.abs(impulse).argmax() - LEAD
    power = np.abs(fft.rfft(impulse[start : start + GATE], FRAME)) ** 2
    mels = np.log1p(fft.rfftfreq(FRAME, 1 / RATE) / 700) / np.log1p(TOP / 700) * (BANDS + 1)
    triangles = np.maximum(0, 1 - np.abs(mels - np.arange(1, BANDS + 1)[:, None]))
    decibels: Floats = 10 * np.log10(triangles @ power / triangles.sum(axis=1))
    return decibels - float(decibels.mean())


folder = Path(sys.argv[1])
played = wavfile.read(folder / "probe.wav")[1].astype(float)
for name in ("room-left.wav", "room-right.wav", "ears.wav"):
    recording = wavfile.read(folder / name)[1].astype(float)
    for channel, sound in enumerate(np.atleast_2d(recording.T)):
        print(name, channel, *gains(played, sound).round(2), sep=",")
