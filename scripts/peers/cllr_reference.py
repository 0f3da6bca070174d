"""Prints harness/metric/testdata/cllr.json: cllr and min_cllr of some made-up scores, by scikit-learn.

The scores follow from a formula, which the Go test repeats. Each take of each user meets every user's model.
"""
import json

import numpy as np
from numpy.typing import NDArray
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

type Floats = NDArray[np.float64]
type Flags = NDArray[np.bool_]
type Numbers = NDArray[np.int64]

GROUPS = 8
# Users, takes, the separation of genuine scores, and the step to which scores are rounded down.
CASES = [(4, 5, 2.0, 1e-9), (12, 6, 3.0, 1e-9), (12, 6, 3.0, 1.0), (9, 4, 30.0, 1e-9), (40, 30, 5.0, 1e-9)]


def cost(ratios: Floats, genuine: Flags) -> float:
    nats = np.logaddexp(0, -ratios[genuine]).mean() + np.logaddexp(0, ratios[~genuine]).mean()
    return float(nats / 2 / np.log(2))


def balanced(genuine: Flags) -> Floats:
    return np.where(genuine, 1 / genuine.sum(), 1 / (~genuine).sum())


def min_cllr(scores: Floats, genuine: Flags) -> float:
    chances = IsotonicRegression().fit_transform(scores, genuine, sample_weight=balanced(genuine))
    with np.errstate(divide="ignore"):
        return cost(np.log(chances) - np.log1p(-chances), genuine)


def calibration(scores: Floats, genuine: Flags) -> LogisticRegression:
    """Platt's targets are met by giving each trial twice, once as each kind."""
    target = np.where(genuine, 1 - 1 / (genuine.sum() + 2), 1 / ((~genuine).sum() + 2))
    weights = np.concatenate([target, 1 - target]) * np.tile(balanced(genuine), 2)
    kinds = np.repeat([1, 0], len(scores))
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    return model.fit(np.tile(scores, 2)[:, None], kinds, sample_weight=weights)


def cllr(scores: Floats, users: Numbers, models: Numbers) -> float:
    genuine, ratios = users == models, np.zeros(len(scores))
    groups = (1 << users % GROUPS) | (1 << models % GROUPS)
    for out in np.unique(groups):
        others, these = groups & out == 0, groups == out
        ratios[these] = calibration(scores[others], genuine[others]).decision_function(scores[these, None])
    return cost(ratios, genuine)


def case(count: int, takes: int, separation: float, step: float) -> dict[str, float]:
    cells = np.arange(count * takes * count)
    users, models = cells // (takes * count), cells % count
    chances = (cells * cells * 7919 % 100003 + 0.5) / 100003
    scores = np.log(chances / (1 - chances)) + (users == models) * (separation + users % 3)
    scores = np.floor(scores / step) * step
    return {
        "users": count, "takes": takes, "separation": separation, "step": step,
        "cllr": cllr(scores, users, models), "minCllr": min_cllr(scores, users == models),
    }


if __name__ == "__main__":
    print("[\n" + ",\n".join(json.dumps(case(*settings)) for settings in CASES) + "\n]")
