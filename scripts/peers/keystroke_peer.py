"""One cell of Pleva's Figure 4 in tuned float32 NumPy: keystroke_peer.py DIR [MIXTURES].

DIR holds USER/SESSION/TAKE.wav. The last session is the test set. One state; mixtures double from 1,
with four EM passes at each size. Time the whole process.
"""
import sys
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray
from scipy.fft import rfft

type Floats = NDArray[np.floating]

MEL = 1127 * np.log1p(np.arange(257) * 16000 / 512 / 700)
BANK = np.maximum(0, 1 - abs(MEL[:, None] / MEL[-1] * 27 - np.arange(1, 27))).astype('f4')
ORDER = np.arange(1, 13)
DCT = (np.sqrt(2 / 26) * np.cos(np.pi / 26 * np.outer(np.arange(26) + .5, ORDER))
       * (1 + 11 * np.sin(np.pi * ORDER / 22))).astype('f4')
WINDOW = np.hamming(400).astype('f4')


def delta(c: Floats) -> Floats:
    p = np.concatenate([c[:1], c[:1], c, c[-1:], c[-1:]])
    return (p[3:-1] - p[1:-3] + 2 * (p[4:] - p[:-4])) / 10


def mfcc(path: Path) -> Floats:
    x, rate = soundfile.read(path, dtype='float32')
    x = 32768 * (x if rate == 16000 else soxr.resample(x, rate, 16000))
    raw, emphasised = (np.lib.stride_tricks.sliding_window_view(s, 400)[::160]
                       for s in (x, np.r_[x[:1], x[1:] - .97 * x[:-1]]))
    frames = np.zeros((len(raw), 512), 'f4')
    np.multiply(emphasised, WINDOW, out=frames[:, :400])
    frames[:, 0] = .03 * raw[:, 0] * WINDOW[0]
    energy = np.log(np.einsum('ij,ij->i', raw, raw) + 1e-30)
    c = np.column_stack([np.log(np.maximum(abs(rfft(frames)) @ BANK, 1)) @ DCT,
                         1 - .1 * np.minimum(energy.max() - energy, 11.512925)])
    d = delta(c)
    return np.hstack([c, d, delta(d)])


def expand(x: Floats) -> Floats:
    """Rows [x, x^2, 1], so that one matrix product gives every Gaussian's log density."""
    return np.ascontiguousarray(np.hstack([x, x * x, np.ones((len(x), 1), 'f4')]).T)


def pack(weight: Floats, mean: Floats, variance: Floats) -> Floats:
    constant = np.log(weight) - .5 * (np.log(2 * np.pi * variance) + mean * mean / variance).sum(1)
    return np.column_stack([mean / variance, -.5 / variance, constant]).astype('f4')


def densities(model: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
    """Densities relative to each frame's largest, their sums, and the log of that largest."""
    d = model @ z
    top = d.max(0)
    d -= top
    np.exp(np.maximum(d, np.full((1, d.shape[1]), -60, 'f4'), out=d), out=d)
    return d, np.ones(len(d), 'f4') @ d, top


def train(takes: list[Floats], mixtures: int) -> Floats:
    x, blocks = np.vstack(takes).astype('f8'), [expand(t) for t in takes]
    weight, mean, variance, floor = np.ones(1), x.mean(0)[None], x.var(0)[None], .01 * x.var(0)
    while len(weight) < mixtures:
        shift = .2 * np.sqrt(variance)
        weight, mean, variance = np.r_[weight, weight] / 2, np.r_[mean + shift, mean - shift], np.r_[variance, variance]
        for _ in range(4):
            model, sums = pack(weight, mean, variance), np.zeros((1, 1))
            for z in blocks:
                d, total, _ = densities(model, z)
                d /= total
                sums = sums + (d @ z.T).astype('f8')
            count = sums[:, 78:] + 1e-10
            mean = sums[:, :39] / count
            variance = np.maximum(sums[:, 39:78] / count - mean * mean, floor)
            weight = np.maximum(count[:, 0] / count.sum(), 2e-5)
    return pack(weight / weight.sum(), mean, variance)


def log_likelihood(model: Floats, z: Floats) -> float:
    _, total, top = densities(model, z)
    return float((top + np.log(total)).sum(dtype='f8'))


if __name__ == '__main__':
    paths = sorted(Path(sys.argv[1]).glob('*/*/*.wav'))
    mixtures = int(sys.argv[2]) if len(sys.argv) > 2 else 256
    last, users = max(p.parts[-2] for p in paths), sorted({p.parts[-3] for p in paths})
    models = [train([mfcc(p) for p in paths if p.parts[-3] == u and p.parts[-2] != last], mixtures) for u in users]
    tests = [(p.parts[-3], expand(mfcc(p))) for p in paths if p.parts[-2] == last]
    right = [users[np.argmax([log_likelihood(m, z) for m in models])] == u for u, z in tests]
    print(f'accuracy {np.mean(right):.4f} over {len(right)} tests')
