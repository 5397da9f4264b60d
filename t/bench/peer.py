"""A benchmark workload in scikit-learn: peer.py WORKLOAD TRAIN [TEST]

Does the work that runexp is asked to do, and prints the mean held-out value of the workload's metric.
The workload `glum` is `tall` in that package.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from sklearn import linear_model, metrics
from sklearn.base import BaseEstimator
from sklearn.datasets import load_svmlight_files
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

Matrix = Any  # dense or sparse


def logistic(solver: str, tol: float = 1e-6, l2: float = 1) -> BaseEstimator:
    return linear_model.LogisticRegression(C=1 / l2, solver=solver, tol=tol, max_iter=5000)


def tuned(penalties: Sequence[float], **options: Any) -> BaseEstimator:
    folds = StratifiedKFold(5, shuffle=True, random_state=1)
    return linear_model.LogisticRegressionCV(
        Cs=[1 / p for p in penalties], cv=folds, scoring="neg_log_loss", max_iter=5000, **options
    )


def scaled(model: BaseEstimator) -> BaseEstimator:
    return make_pipeline(StandardScaler(), model)


def glum(rows: int) -> BaseEstimator:
    from glum import GeneralizedLinearRegressor

    return scaled(GeneralizedLinearRegressor(family="binomial", alpha=1 / rows, l1_ratio=0))


L2_GRID = [10000, 1000, 300, 100, 30, 10, 3, 1, 0.1, 0.01]
L1_GRID = [300, 100, 30, 10, 3, 1]
MODELS: dict[str, BaseEstimator] = {
    "tall": scaled(logistic("newton-cholesky")),
    "tuned": scaled(tuned(L2_GRID, solver="newton-cholesky", tol=1e-6)),
    "pixels": scaled(logistic("newton-cg", tol=1e-4, l2=100)),
    "words": logistic("newton-cg", tol=1e-8),
    "wide": scaled(logistic("newton-cg", l2=100)),
    "levels": make_pipeline(OneHotEncoder(handle_unknown="ignore"), logistic("newton-cg")),
    "lasso": scaled(tuned(L1_GRID, penalty="l1", solver="liblinear", intercept_scaling=100)),
    "svm": scaled(LinearSVC(loss="hinge", intercept_scaling=10)),
}


def read(path: str) -> tuple[Matrix, np.ndarray, np.ndarray]:
    table = pl.read_csv(path)
    return table.drop("y", "fold").to_numpy(), table["y"].to_numpy(), table["fold"].to_numpy()


def measure(y: np.ndarray, p: np.ndarray) -> float:
    if p.ndim == 1:
        metrics.confusion_matrix(y, p > 0.5)
        metrics.average_precision_score(y, p)
    metrics.roc_auc_score(y, p, multi_class="ovr")
    return metrics.log_loss(y, p)


def held_out(model: BaseEstimator, x: Matrix, y: np.ndarray) -> float:
    if "GeneralizedLinear" in repr(model):
        return measure(y, model.predict(x))
    if not hasattr(model, "predict_proba"):
        return metrics.hinge_loss(y, model.decision_function(x))
    p = model.predict_proba(x)
    return measure(y, p[:, 1] if p.shape[1] == 2 else p)


def run(workload: str, train: str, test: str | None = None) -> float:
    if workload == "words":
        x, y, x_test, y_test = load_svmlight_files([train, test])
        return held_out(MODELS[workload].fit(x, y), x_test, y_test)
    x, y, fold = read(train)
    if workload == "scores":
        return measure(y, x[:, 0])
    model = glum(len(y)) if workload == "glum" else MODELS[workload]
    if test:
        return held_out(model.fit(x, y), *read(test)[:2])
    values = [
        held_out(model.fit(x[fold != k], y[fold != k]), x[fold == k], y[fold == k])
        for k in range(1, 6)
    ]
    model.fit(x, y)
    return float(np.mean(values))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(f"{run(*sys.argv[1:]):.6f}")
