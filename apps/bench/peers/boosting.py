"""Boosted trees on Black-Scholes call prices."""

import lightgbm
from calls import dataset, scored
from harness import THREADS, Row, main, tool

SETTINGS = {
    "objective": "l2",
    "num_leaves": 31,
    "learning_rate": 0.1,
    "max_bin": 255,
    "min_data_in_leaf": 20,
    "num_threads": THREADS,
    "verbosity": -1,
}


def with_lightgbm() -> Row:
    x, y = dataset(1, 100_000)
    result = scored(
        lambda: lightgbm.train(SETTINGS, lightgbm.Dataset(x, y), 500), lightgbm.Booster.predict
    )
    return tool("lightgbm") | result


if __name__ == "__main__":
    main({("boosting", "lightgbm"): with_lightgbm})
