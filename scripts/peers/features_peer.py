"""The CPU time of the peers of plp, lpcc, gfcc and spectral, in µs for a frame: features_peer.py [REFERENCE].

The sound is 3 s of noise at 16 kHz, in memory, as in the benchmark Frames of harness/feature. The first three are
NumPy, in float32 but for the predictor. librosa computes one spectrogram for all its descriptors.
Given harness/testdata/reference, it first shows how far each is from the reference files.
"""
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import librosa
import numpy as np
import soundfile
from scipy.fft import dct, rfft

from keystroke_peer import BANK, MEL, ORDER, WINDOW, Floats, delta
from stages_peer import seconds

RATE = 16000
LIFTER = 1 + 11 * np.sin(np.pi * ORDER / 22)
SQUARES = (700 * np.expm1(MEL[-1] * np.arange(1, 27) / 27 / 1127)) ** 2
SENSITIVITY = (SQUARES / (SQUARES + 1.6e5)) ** 2 * (SQUARES + 1.44e6) / (SQUARES + 9.61e6)
EVEN = np.r_[1, [2] * 26, 1] * np.cos(np.pi / 27 * np.outer(np.arange(13), np.arange(28)))
LAGS = (EVEN @ np.eye(26)[np.r_[0, :26, 25]] * SENSITIVITY ** .33).astype('f4')
CENTRES = np.expm1(np.linspace(np.log1p(.00437 * 50), np.log1p(.00437 * 8000), 34)[1:-1]) / .00437
DISTANCES = (np.arange(257)[:, None] * RATE / 512 - CENTRES) / (1.019 * (24.7 + CENTRES / 9.26449))
GAMMATONES = ((1 + DISTANCES ** 2) ** -4).astype('f4')
COSINES = dct(np.eye(32), norm='ortho')[:, 1:13].astype('f4')


def framed(x: Floats) -> tuple[Floats, Floats]:
    """HTK's windowed frames, padded to 512 samples, and their normalised energies."""
    raw, emphasised = (np.lib.stride_tricks.sliding_window_view(s, 400)[::160]
                       for s in (x, np.concatenate([x[:1], x[1:] - .97 * x[:-1]])))
    frames = np.zeros((len(raw), 512), 'f4')
    np.multiply(emphasised, WINDOW, out=frames[:, :400])
    frames[:, 0] = .03 * raw[:, 0] * WINDOW[0]
    energy = np.log(np.einsum('ij,ij->i', raw, raw) + 1e-30)
    return frames, 1 - .1 * np.minimum(energy.max() - energy, 11.512925)


def power(frames: Floats) -> Floats:
    magnitudes = abs(rfft(frames))
    return np.square(magnitudes, out=magnitudes)


def cepstra(r: Floats) -> Floats:
    """Levinson's recursion for all frames at once. The autocorrelation r has a row for each lag."""
    r = r.astype('f8')
    a, c, residual = np.zeros_like(r[1:]), np.zeros_like(r[1:]), r[0] + 1e-300
    for n in range(12):
        a[n] = k = (r[n + 1] - np.einsum('ij,ij->j', a[:n], r[n:0:-1])) / residual
        a[:n] -= k * a[:n][::-1]
        residual *= 1 - k * k
    for n in range(12):
        c[n] = (n + 1) * a[n] + np.einsum('ij,ij->j', a[:n], c[:n][::-1])
    return (c.T * (LIFTER / ORDER)).astype('f4')


def with_deltas(*columns: Floats) -> Floats:
    statics = np.column_stack(columns)
    d = delta(statics)
    return np.hstack([statics, d, delta(d)])


def plp(x: Floats) -> Floats:
    frames, energy = framed(x)
    return with_deltas(cepstra(LAGS @ np.maximum(power(frames) @ BANK, 2. ** -30).T ** .33), energy)


def lpcc(x: Floats) -> Floats:
    frames, energy = framed(x)
    return with_deltas(cepstra(np.array([np.vecdot(frames[:, :400], frames[:, k:k + 400]) for k in range(13)])), energy)


def gfcc(x: Floats) -> Floats:
    frames, energy = framed(x)
    return with_deltas(energy, np.cbrt(power(frames) @ GAMMATONES) @ COSINES)


def spectral(x: Floats) -> Floats:
    f, s = librosa.feature, abs(librosa.stft(x))
    centroid = f.spectral_centroid(S=s, sr=RATE)
    return np.vstack([centroid, f.spectral_bandwidth(S=s, sr=RATE, centroid=centroid), f.spectral_rolloff(S=s, sr=RATE),
                      f.spectral_flatness(S=s), f.spectral_contrast(S=s, sr=RATE), f.zero_crossing_rate(x), f.rms(y=x)]).T


def check(reference: Path) -> None:
    sound, _ = soundfile.read(reference / 'wav/clicks.wav', dtype='float32')
    for peer, name in (plp, 'htk/clicks.PLP_E_D_A'), (lpcc, 'htk/clicks.LPCEPSTRA_E_D_A'):
        wanted = np.loadtxt(reference / f'{name}.csv', delimiter=',', skiprows=1)
        print(f'{name} differs by {abs(peer(sound) - wanted).max():.2g}')


def main() -> None:
    sound = (.1 * np.random.default_rng(1).normal(size=3 * RATE)).astype('f4')
    peers: list[Callable[[Floats], Floats]] = [plp, lpcc, gfcc, spectral]
    for peer in peers:
        print(f'{peer.__name__} {1e6 * seconds(partial(peer, sound), 200) / len(peer(sound)):.2f} µs for a frame')


if __name__ == '__main__':
    if len(sys.argv) > 1:
        check(Path(sys.argv[1]))
    main()
