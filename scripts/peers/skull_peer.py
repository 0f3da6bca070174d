"""SkullConduct's Figure 3 as a careful Python user would compute it: skull_peer.py DIR whole|framed.

DIR holds USER/SESSION/TAKE.wav. `whole` is the `skullconduct` preset, in SciPy;
`framed` is librosa's MFCC, computed once and averaged over each length. Time the whole process.
"""
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy.fft import dct, next_fast_len, rfft
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

type Floats = NDArray[np.floating]
type Labels = NDArray[np.str_]

LENGTHS = (23, 15, 10, 5, 1, 0.5, 0.05)


@lru_cache
def mel_bank(size: int, rate: int, filters: int = 26) -> csr_array:
    mel = 1127 * np.log1p(np.arange(size // 2 + 1) * rate / size / 700)
    position = mel / mel[-1] * (filters + 1)
    return csr_array(np.maximum(0, 1 - abs(position - np.arange(1, filters + 1)[:, None])).astype('f4'))


def whole(x: Floats, rate: int, lengths: list[float]) -> Iterator[Floats]:
    for seconds in lengths:
        cut = x[:round(seconds * rate)]
        size = next_fast_len(len(cut), real=True)
        spectrum = rfft(cut, size)
        c = dct(np.log(mel_bank(size, rate) @ (spectrum.real**2 + spectrum.imag**2)), norm='ortho')[1:13]
        p = np.pad(c, 2, mode='edge')
        yield np.r_[c, (p[3:-1] - p[1:-3] + 2 * (p[4:] - p[:-4])) / 10]


def framed(x: Floats, rate: int, lengths: list[float]) -> Iterator[Floats]:
    from librosa.feature import delta, mfcc
    hop = rate // 100
    c = mfcc(y=x, sr=rate, n_mfcc=13, n_fft=2048, win_length=rate // 40, hop_length=hop,
             window='hamming', n_mels=26, htk=True, center=False)[1:]
    for seconds in lengths:
        cut = c[:, :(round(seconds * rate) - 2048) // hop + 1]
        yield np.r_[cut.mean(1), delta(cut, width=5, mode='nearest').mean(1)]


def eer(genuine: Floats, impostor: Floats) -> float:
    """Where the straight lines between ROC points cross FAR = FRR; -inf is never accepted."""
    genuine, impostor = np.sort(genuine), np.sort(impostor)
    scores = np.r_[genuine, impostor]
    thresholds = np.r_[np.unique(scores[np.isfinite(scores)]), np.inf]
    frr = np.searchsorted(genuine, thresholds) / len(genuine)
    far = 1 - np.searchsorted(impostor, thresholds) / len(impostor)
    return float(np.interp(0, frr - far, far))


def leave_one_user_out(vectors: Floats, user: Labels, session: Labels) -> tuple[float, float]:
    """Accuracy and open-set EER of 1NN under L1, with one session enrolled at a time."""
    users, known, unknown = np.unique(user), [], []
    for enrolled in np.unique(session):
        train = session == enrolled
        distance = cdist(vectors, vectors[train], 'cityblock')
        scores = -np.stack([distance[:, user[train] == u].min(1) for u in users], 1)
        for attacker in users:
            rest, tests = users != attacker, ~train & (user != attacker)
            s = scores[tests][:, rest]
            known += list(np.where(users[rest][s.argmax(1)] == user[tests], s.max(1), -np.inf))
            unknown += list(scores[user == attacker][:, rest].max(1))
    return float(np.isfinite(known).mean()), eer(np.array(known), np.array(unknown))


if __name__ == '__main__':
    paths = sorted(Path(sys.argv[1]).glob('*/*/*.wav'))
    extract = {'whole': whole, 'framed': framed}[sys.argv[2]]
    lengths = [n for n in LENGTHS if n <= soundfile.info(paths[0]).duration]
    sounds = (soundfile.read(p, dtype='float32') for p in paths)
    vectors = np.array([list(extract(x, rate, lengths)) for x, rate in sounds])
    user, session = (np.array([p.parts[i] for p in paths]) for i in (-3, -2))
    for i, seconds in enumerate(lengths):
        accuracy, open_set_eer = leave_one_user_out(vectors[:, i], user, session)
        print(f'{seconds:5g} s  accuracy {accuracy:.4f}  open_set_eer {open_set_eer:.4f}')
