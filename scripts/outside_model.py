"""Fill in the trials of `earmark prepare` with scikit-learn: outside_model.py FOLDER OUT.csv"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

folder, out = Path(sys.argv[1]), Path(sys.argv[2])


def read(name: str) -> list[dict[str, str]]:
    with (folder / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


features = np.load(folder / "features.npy")
users = np.array([take["user"] for take in read("takes.csv")])
ids: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
for row in read("folds.csv"):
    ids[row["fold"], row["role"]].append(int(row["id"]))

scores: dict[tuple[str, str, str], float] = {}
for fold in {fold for fold, _ in ids}:
    train, test = ids[fold, "train"], ids[fold, "test"]
    model = make_pipeline(StandardScaler(), MLPClassifier(max_iter=2000, random_state=1))
    model.fit(features[train], users[train])
    for take, by_user in zip(test, model.predict_proba(features[test]), strict=True):
        for user, score in zip(model.classes_, by_user, strict=True):
            scores[fold, str(take), user] = float(score)

with out.open("w", encoding="utf-8", newline="") as file:
    writer = csv.DictWriter(file, ["fold", "id", "claimed", "score"])
    writer.writeheader()
    for trial in read("trials.csv"):  # a failure to acquire already has its score
        key = trial["fold"], trial["id"], trial["claimed"]
        writer.writerow(trial | {"score": trial["score"] or scores[key]})
