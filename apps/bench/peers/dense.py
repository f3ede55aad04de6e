"""Dense algebra through NumPy and SciPy, on the environment's BLAS."""

from collections.abc import Callable

import numpy as np
from harness import Array, Row, main, measure, tool
from scipy.linalg import cholesky, solve_triangular

SIZE, GRAM_ROWS, GRAM_COLUMNS, RHO = 1000, 100_000, 64, 0.99
ROW, COLUMN = np.ogrid[:SIZE, :SIZE]
CORRELATION = RHO ** np.abs(ROW - COLUMN)
FACTOR = np.tril(CORRELATION) * np.where(COLUMN == 0, 1, np.sqrt(1 - RHO**2))


def cosines(rows: int, columns: int) -> Array:
    """The cosine transform's columns, which are orthonormal."""
    i, j = np.ogrid[:rows, :columns]
    return np.sqrt(np.where(j == 0, 1, 2) / rows) * np.cos(np.pi * (i + 0.5) * j / rows)


def solved(name: str, work: Callable[[], Array], answer: Array) -> Row:
    found, timing = measure(work)
    return tool(name) | timing | {"value": found.trace(), "error": np.abs(found - answer).max()}


def product() -> Row:
    left = cosines(SIZE, SIZE)
    right = left.T.copy()  # or NumPy would see the symmetry and do half the work
    return solved("numpy", lambda: left @ right, np.eye(SIZE))


def gram() -> Row:
    tall = cosines(GRAM_ROWS, GRAM_COLUMNS)
    return solved("numpy", lambda: tall.T @ tall, np.eye(GRAM_COLUMNS))


def factor() -> Row:
    matrix = np.asfortranarray(CORRELATION)  # LAPACK's own order
    return solved("scipy", lambda: cholesky(matrix, lower=True, check_finite=False), FACTOR)


def solve() -> Row:
    lower, right = np.asfortranarray(FACTOR), np.asfortranarray(CORRELATION)
    return solved(
        "scipy", lambda: solve_triangular(lower, right, lower=True, check_finite=False), FACTOR.T
    )


if __name__ == "__main__":
    main(
        {
            ("matrix-product", "numpy"): product,
            ("gram", "numpy"): gram,
            ("cholesky", "scipy"): factor,
            ("triangular-solve", "scipy"): solve,
        }
    )
