"""scikit-learn's usual classifiers on the CMU timings, sessions 1 to 4 against 5 to 8: classifier_peer.py CMU_CSV."""
import sys
import time

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC


def main(path: str) -> None:
    rows = np.loadtxt(path, delimiter=",", skiprows=1, dtype=str)
    users, train, values = rows[:, 0], rows[:, 1].astype(int) <= 4, rows[:, 3:].astype(float)
    values = (values - values[train].mean(0)) / values[train].std(0)
    for name, model in {
        "lda": LinearDiscriminantAnalysis(),
        "logistic": LogisticRegression(max_iter=2000),
        "svm": OneVsRestClassifier(SVC(gamma="auto")),
        "forest": RandomForestClassifier(random_state=0),
    }.items():
        start = time.process_time()
        right = model.fit(values[train], users[train]).predict(values[~train]) == users[~train]
        print(f"{name} accuracy {right.mean():.4f} cpu {time.process_time() - start:.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
