"""The value of different-rates-100, by a method that shares nothing with Kolmo's solvers.

The price is the largest linear price over rates that switch between lending and borrowing. Let u be the linear
price at the borrowing rate, and cash = u - x . grad u, which has a closed form. Under any rule for the rate, the
price exceeds u by the discounted integral of (borrow - rate) * cash.

Lending whenever cash > 0 is one rule, so it gives a lower bound. Collecting max(cash, 0) while the assets still grow
at the borrowing rate gives the first-order value, which is a little high: lending would slow the leading asset.
"""

import numpy as np
from scipy.integrate import quad
from scipy.special import log_ndtr

ASSETS, HORIZON, VOL, LEND, BORROW = 100, 0.5, 0.2, 0.04, 0.06
STEPS, PATHS = 50, 20_000


def chance_above(level, logs, left):
    means = logs + (BORROW - VOL**2 / 2) * left
    return -np.expm1(log_ndtr((np.log(level) - means) / (VOL * np.sqrt(left))).sum(-1))


def cash(logs, left):
    return np.exp(-BORROW * left) * (300 * chance_above(150, logs, left) - 120 * chance_above(120, logs, left))


def excess(rate_when_lending):
    random, h = np.random.default_rng(1), HORIZON / STEPS
    logs = np.full((PATHS, ASSETS), np.log(100.0))
    rate, discount, total = np.full(PATHS, BORROW), np.ones(PATHS), np.zeros(PATHS)
    for step in range(STEPS):
        dt = h if step else h / 2
        logs += ((rate - VOL**2 / 2) * dt)[:, None] + VOL * np.sqrt(dt) * random.standard_normal(logs.shape)
        discount *= np.exp(-rate * dt)
        held = cash(logs, HORIZON - (step + 0.5) * h)
        total += discount * (BORROW - LEND) * np.maximum(held, 0) * h
        rate = np.where(held > 0, rate_when_lending, BORROW)
    return total.mean(), total.std() / np.sqrt(PATHS)


def call(strike):
    start = np.full(ASSETS, np.log(100.0))
    return np.exp(-BORROW * HORIZON) * quad(chance_above, strike, 500, args=(start, HORIZON))[0]


linear = call(120) - 2 * call(150)
print(f"linear at the borrowing rate {linear:.4f}")
for name, rate in (("lower bound", LEND), ("first order", BORROW)):
    mean, error = excess(rate)
    print(f"{name} {linear + mean:.4f} +- {error:.4f}")
