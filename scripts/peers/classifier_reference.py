"""Prints harness/classifier/testdata/scikit-learn.json: random takes of four users, and scikit-learn's scores of tests.

In a case with `background`, the last user is enrolled and the others are the background. In the rest, all are enrolled.
"""
import json

import numpy as np
import sklearn
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, OneClassSVM

type Floats = NDArray[np.float64]

WIDTH, COUNTS = 5, (12, 9, 15, 11)
random = np.random.default_rng(1)
centres, units = random.normal(size=(len(COUNTS), WIDTH)), np.array([1, 10, 0.1, 3, 1])
users = np.repeat(np.arange(len(COUNTS)), COUNTS)
testers = np.arange(8) % len(COUNTS)
takes, tests = (((centres[who] + random.normal(size=(len(who), WIDTH))) * units).round(3) for who in (users, testers))
last = users == users[-1]


def log_odds(logits: Floats) -> list[Floats]:
    return [logits[:, k] - logsumexp(np.delete(logits, k, axis=1), axis=1) for k in range(logits.shape[1])]


def forest() -> RandomForestClassifier:
    return RandomForestClassifier(4000, random_state=0)


def one_class(own: Floats, nu: float, gamma: float) -> Floats:
    mean, sd = own.mean(0), own.std(0, ddof=1)
    machine = OneClassSVM(nu=nu, gamma=gamma, tol=1e-6).fit((own - mean) / sd)
    return np.asarray(machine.decision_function((tests - mean) / sd))


def enrolled() -> dict[str, list[Floats]]:
    x, t = map(StandardScaler().fit(takes).transform, (takes, tests))
    each = [users == user for user in range(len(COUNTS))]
    return {
        "{type: svm}": [SVC(gamma="auto", tol=1e-6).fit(x, own).decision_function(t) for own in each],
        "{type: svm, c: 20, gamma: 0.05}": [
            SVC(C=20, gamma=0.05, tol=1e-6).fit(x, own).decision_function(t) for own in each
        ],
        "{type: logistic}": log_odds(LogisticRegression(tol=1e-9).fit(x, users).decision_function(t)),
        "{type: logistic, c: 0.1}": log_odds(LogisticRegression(C=0.1, tol=1e-9).fit(x, users).decision_function(t)),
        "{type: lda, shrinkage: 0}": log_odds(LinearDiscriminantAnalysis("lsqr").fit(x, users).decision_function(t)),
        "{type: lda, shrinkage: 0.3}": log_odds(LinearDiscriminantAnalysis("lsqr", 0.3).fit(x, users).decision_function(t)),
        "{type: forest, trees: 4000}": list(forest().fit(x, users).predict_proba(t).T),
        "{type: one-class-svm}": [one_class(takes[own], 0.5, 1 / WIDTH) for own in each],
        "{type: one-class-svm, nu: 0.2, gamma: 0.05}": [one_class(takes[own], 0.2, 0.05) for own in each],
    }


def further_logistic_class(x: Floats, t: Floats) -> Floats:
    background = LogisticRegression(tol=1e-9).fit(x[~last], users[~last])
    rivals = logsumexp(background.decision_function(x), axis=1)

    def loss(w: Floats) -> float:
        odds = x @ w[:-1] + w[-1] - rivals
        return float(np.logaddexp(0, np.where(last, -odds, odds)).sum() + w[:-1] @ w[:-1] / 2)

    w = minimize(loss, np.zeros(WIDTH + 1)).x
    return np.asarray(t @ w[:-1] + w[-1] - logsumexp(background.decision_function(t), axis=1))


def further_lda_class(x: Floats, t: Floats) -> Floats:
    background = LinearDiscriminantAnalysis("lsqr", 0.3).fit(x[~last], users[~last])
    slope = np.linalg.solve(background.covariance_, x[last].mean(0))
    logits = (t - x[last].mean(0) / 2) @ slope + np.log(last.sum() / (~last).sum())
    return np.asarray(logits - logsumexp(background.decision_function(t), axis=1))


def with_background() -> dict[str, list[Floats]]:
    x, t = map(StandardScaler().fit(takes[~last]).transform, (takes, tests))
    compressed = [np.arcsinh(values / np.median(abs(takes[~last]), axis=0)) for values in (takes, tests)]
    cx, ct = map(StandardScaler().fit(compressed[0][~last]).transform, compressed)
    recency = np.where(last, 2 ** (np.arange(1 - len(users), 1) / 5), 1)
    svm = SVC(gamma="auto", tol=1e-6)
    return {
        "{type: svm}": [svm.fit(x, last).decision_function(t)],
        "{type: svm, compress: true, half_life: 5}": [svm.fit(cx, last, recency).decision_function(ct)],
        "{type: logistic}": [further_logistic_class(x, t)],
        "{type: lda, shrinkage: 0.3}": [further_lda_class(x, t)],
        "{type: forest, trees: 4000}": [forest().fit(x, last).predict_proba(t)[:, 1]],
    }


cases = [
    {"classifier": classifier, "background": background, "scores": np.transpose(scores).round(4).tolist()}
    for background, found in ((False, enrolled()), (True, with_background()))
    for classifier, scores in found.items()
]
own_takes = [takes[users == user].tolist() for user in range(len(COUNTS))]
document = {"version": sklearn.__version__, "users": own_takes, "tests": tests.tolist(), "cases": cases}
print(json.dumps(document).replace('{"classifier', '\n{"classifier'))
