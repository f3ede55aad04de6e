"""Black-Scholes call prices from five inputs, for learners to fit."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from harness import Array, Row, measure
from scipy.special import ndtr
from scipy.stats import qmc

Model = TypeVar("Model")

LOW, HIGH = np.array([70, 0.1, 0.1, 0, 0]), np.array([130, 2, 0.5, 0.08, 0.05])  # S, T, sigma, r, q
STRIKE = 100.0


def dataset(first: int, count: int) -> tuple[Array, Array]:
    """Halton points in the unit cube, from index `first`, and their call prices."""
    x = qmc.Halton(5, scramble=False).fast_forward(first).random(count)
    spot, t, sigma, r, q = (LOW + (HIGH - LOW) * x).T
    s = sigma * np.sqrt(t)
    d = (np.log(spot / STRIKE) + (r - q) * t) / s + s / 2
    y = spot * np.exp(-q * t) * ndtr(d) - STRIKE * np.exp(-r * t) * ndtr(d - s)
    return np.ascontiguousarray(x), y


def scored(fit: Callable[[], Model], predict: Callable[[Model, Array], Array]) -> Row:
    x, y = dataset(200_001, 100_000)
    model, fitting = measure(fit)
    found, predicting = measure(lambda: predict(model, x))
    return {key: fitting[key] + predicting[key] for key in fitting} | {
        "fit_seconds": fitting["seconds"],
        "predict_seconds": predicting["seconds"],
        "value": found.mean(),
        "error": np.sqrt(np.mean((found - y) ** 2)),
    }
