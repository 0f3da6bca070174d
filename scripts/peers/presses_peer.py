"""librosa's onsets beside earmark's presses, in F1 and in CPU time: presses_peer.py EARMARK FILE...

The F1 counts the files that have a key logger's FILE.keys beside them. A press is found if it lies
within 80 ms of a logged one that no other has taken. earmark's time is that of the whole process.
"""
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import librosa
import soundfile as sf

Finder = Callable[[Path], tuple[list[float], float]]


def with_librosa(path: Path) -> tuple[list[float], float]:
    """The onsets, and the CPU seconds of onset_detect alone, without reading the file."""
    samples, rate = sf.read(path, dtype="float32", always_2d=True)
    mono = samples.mean(axis=1)
    started = time.process_time()
    onsets = librosa.onset.onset_detect(y=mono, sr=rate, units="time")
    return [float(onset) for onset in onsets], time.process_time() - started


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def with_earmark(program: str, path: Path) -> tuple[list[float], float]:
    started = children_seconds()
    table = subprocess.run([program, "presses", str(path)], capture_output=True, text=True, check=True).stdout
    return [float(row.split(",")[0]) for row in table.splitlines()[1:]], children_seconds() - started


def count_hits(found: list[float], logged: list[float]) -> int:
    left = list(logged)
    for press in found:
        near = [at for at in left if abs(at - press) <= 0.08]
        if near:
            left.remove(near[0])
    return len(logged) - len(left)


def measure(name: str, find: Finder, paths: list[Path]) -> None:
    hits, both, seconds = 0, 0, 0.0
    for path in paths:
        found, spent = find(path)
        seconds += spent
        log = path.with_suffix(".keys")
        if log.exists():
            logged = [float(line.split()[0]) for line in log.read_text().splitlines()]
            hits, both = hits + count_hits(found, logged), both + len(found) + len(logged)
    print(f"{name}: {seconds:.3f} CPU s" + (f", F1 {2 * hits / both:.3f}" if both else ""))


def main(program: str, paths: list[Path]) -> None:
    librosa.onset.onset_detect(y=librosa.clicks(times=[0.5], length=22050))  # compiles its kernels
    measure("librosa", with_librosa, paths)
    measure("earmark", lambda path: with_earmark(program, path), paths)


if __name__ == "__main__":
    main(sys.argv[1], [Path(name) for name in sys.argv[2:]])
