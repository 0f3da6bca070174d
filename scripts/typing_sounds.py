"""Give real typing rhythms a real keyboard's sound: typing_sounds.py KEYBOARD_DIR CMU_CSV OUT_DIR.

Each of the first 25 takes of sessions 3 to 5 becomes OUT_DIR/USER/SESSION/TAKE.wav, with a recorded press
and release at each logged time. OUT_DIR/timings.csv keeps the logged times. All users share the same
recorded sounds, so rhythm alone tells them apart.
"""
import csv
import sys
from pathlib import Path

import numpy as np
import soundfile as sf
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d
from scipy.signal import butter, resample_poly, sosfilt
from scipy.signal.windows import tukey

Sound = NDArray[np.float64]
RATE = 16000
KEYS = ["dot", "t", "i", "e", "5", "r", "o", "a", "n", "l", "space"]  # space stands in for Return
LEAD, LENGTH = 480, 1440  # samples kept before a sound's loudest moment, and in all


def strokes(recording: Path) -> tuple[list[tuple[Sound, Sound]], float]:
    """Each logged press with its release, and the level of the room."""
    samples, rate = sf.read(recording)
    samples = sosfilt(butter(4, 200, "high", fs=RATE, output="sos"), resample_poly(samples, RATE, rate))
    power = uniform_filter1d(np.diff(samples, prepend=0) ** 2, 32)

    def loudest(start: int, end: int) -> int:
        return start + int(power[start:end].argmax())

    def cut(at: int) -> Sound:
        return samples[at - LEAD : at - LEAD + LENGTH] * tukey(LENGTH, 0.3)

    found = []
    for line in recording.with_suffix(".keys").read_text().splitlines():
        logged = int(float(line.split()[0]) * RATE)
        if logged + RATE // 2 < len(samples):
            press = loudest(logged - 800, logged + 1280)
            found.append((cut(press), cut(loudest(press + 1920, press + 5600))))
    return found, float(np.sqrt(np.percentile(uniform_filter1d(samples**2, 800), 20)))


def main(keyboard: Path, table: Path, out: Path) -> None:
    sounds, rooms = zip(*(strokes(keyboard / f"{key}.flac") for key in KEYS), strict=True)
    rng = np.random.default_rng(1)
    header, *rows = csv.reader(table.read_text().splitlines())
    rows = [row for row in rows if row[1] in ("3", "4", "5") and int(row[2]) <= 25]
    for user, session, take, *cells in rows:
        times = np.array(cells, dtype=float)
        presses = rng.uniform(0.2, 0.4) + np.r_[0, times[1::3].cumsum()]
        releases = presses + times[0::3]
        mix = np.median(rooms) * rng.standard_normal(int((releases.max() + 0.3) * RATE))
        for choices, *moments in zip(sounds, presses, releases, strict=True):
            for sound, moment in zip(choices[rng.integers(len(choices))], moments, strict=True):
                start = int(moment * RATE) - LEAD
                mix[start : start + LENGTH] += sound
        path = out / user / session / f"{take}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        sf.write(path, mix / 2, RATE, "PCM_16")
    with open(out / "timings.csv", "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
