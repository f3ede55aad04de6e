"""Bounds, with NumPy and SciPy alone, on the three mlOSP models that have no exact value."""

import numpy as np
from harness import Array
from scipy.special import ndtr

random = np.random.default_rng(1)


def show(name: str, samples: Array) -> None:
    print(f"{name}: {samples.mean():.3f} ({samples.std() / len(samples) ** 0.5:.3f})")


def controlled(samples: Array, controls: Array) -> Array:
    """Less their projection on controls of mean zero."""
    return samples - controls @ np.linalg.lstsq(controls, samples - samples.mean())[0]


def black_call(forward: Array, strike: float, deviation: Array) -> Array:
    d = np.log(forward / strike) / deviation + deviation / 2
    return forward * ndtr(d) - strike * ndtr(d - deviation)


def m5(pairs: int = 60_000, steps: int = 500) -> None:
    """Given the volatility's path the stock is lognormal. By Jensen's inequality, no policy earns
    more than a European put on the discounted stock whose strike is not discounted."""
    dt, rate, alpha, level, nu, rho = 1 / 2520, 0.0225, 0.015, 2.95, 3.0, -0.03
    y = np.full((2, pairs), np.log(0.35))
    variance, shock, trend = np.zeros((2, pairs)), np.zeros((2, pairs)), np.zeros(pairs)
    weights = np.arange(steps, 0, -1) / np.linalg.norm(np.arange(steps, 0, -1))
    decay = np.exp(-alpha * dt)
    for weight in weights:
        z = np.outer([1, -1], random.standard_normal(pairs))
        variance += np.exp(2 * y) * dt
        shock += np.exp(y) * z * dt**0.5
        trend += weight * z[0]
        y = level + (y - level) * decay + nu * ((1 - decay**2) / (2 * alpha)) ** 0.5 * z
    forward = 90 * np.exp(rho * shock - rho**2 * variance / 2)
    controls = np.c_[trend**2 - 1, abs(trend) - (2 / np.pi) ** 0.5]
    for name, strike in ("M5 at least", 100 * np.exp(-rate * steps * dt)), ("M5 at most", 100):
        put = black_call(forward, strike, ((1 - rho**2) * variance) ** 0.5) - forward + strike
        show(name, controlled(put.mean(0), controls))


def m8(training: int = 200_000, pricing: int = 1_000_000) -> None:
    """Longstaff and Schwartz's policy on fresh paths, with stopped calls and stocks as controls."""
    sigma, dt = np.array([0.08, 0.16, 0.24, 0.32, 0.4]), 1 / 3

    def step(s: Array) -> Array:
        noise = sigma * dt**0.5 * random.standard_normal(s.shape)
        return s * np.exp((-0.05 - sigma**2 / 2) * dt + noise)

    def basis(s: Array) -> Array:
        x, v = s / 100, sigma[s.argmax(1)]
        c, b, a = np.sort(x, 1)[:, 2:].T
        ranked = np.c_[np.ones(len(s)), a, a**2, a**3, b, b**2, a * b, c, v, v * a, v**2]
        return np.c_[ranked, x, x[:, 3:] ** 2, x[:, 3] * x[:, 4]]

    def martingales(s: Array, date: int) -> Array:
        left = max(3 - date * dt, 1e-12)
        calls = black_call(s * np.exp(-0.05 * left), 100, sigma * left**0.5)
        return np.c_[calls, s * np.exp(0.05 * date * dt)]

    paths = [np.full((training, 5), 70.0)]
    for _ in range(9):
        paths.append(step(paths[-1]))
    cash, fits = np.maximum(paths[9].max(1) - 100, 0), {}
    for date in range(8, 0, -1):
        cash *= np.exp(-0.05 * dt)
        payoff = paths[date].max(1) - 100
        rows = np.flatnonzero(payoff > 0)
        features = basis(paths[date][rows])
        fits[date] = np.linalg.lstsq(features, cash[rows])[0]
        stopped = rows[payoff[rows] > features @ fits[date]]
        cash[stopped] = payoff[stopped]

    s, earned, controls = np.full((pricing, 5), 70.0), [], []
    start = martingales(s[:1], 0)
    for date in range(1, 10):
        s = step(s)
        payoff, stopped = np.maximum(s.max(1) - 100, 0), np.arange(len(s))
        if date < 9:
            rows = np.flatnonzero(payoff)
            stopped = rows[payoff[rows] > basis(s[rows]) @ fits[date]]
        earned.append(payoff[stopped] * np.exp(-0.05 * date * dt))
        controls.append(martingales(s[stopped], date) - start)
        s = np.delete(s, stopped, 0)
    show("M8 at least", controlled(np.concatenate(earned), np.concatenate(controls)))


def m9(batches: int = 40, outer: int = 50, inner: int = 1000) -> None:
    """A put on one lognormal asset like the basket gives a policy, and a martingale for the dual."""
    dt, rate, sigma = 0.15, 0.05, 0.2 * (1.8 / 5) ** 0.5
    grid = np.linspace(np.log(20), np.log(500), 2001)
    nodes, weights = np.polynomial.hermite_e.hermegauss(81)
    reached = grid[:, None] + (rate - sigma**2 / 2) * dt + sigma * dt**0.5 * nodes
    values = {20: np.maximum(100 - np.exp(grid), 0)}
    holding = {20: np.full_like(grid, -np.inf)}
    for date in range(19, 0, -1):
        later = np.interp(reached, grid, values[date + 1]) @ weights / weights.sum()
        holding[date] = np.exp(-rate * dt) * later
        values[date] = np.maximum(holding[date], 100 - np.exp(grid))
    root = np.linalg.cholesky(0.8 * np.eye(5) + 0.2)

    def growth(z: Array) -> Array:
        return np.exp((rate - 0.02) * dt + 0.2 * dt**0.5 * z @ root.T)

    def batch() -> tuple[float, float]:
        s, martingale = np.full((outer, 5), 100.0), np.zeros(outer)
        earned, best = np.full(outer, np.nan), np.full(outer, -np.inf)
        for date in range(1, 21):
            z = random.standard_normal((inner, 5))
            baskets = s @ growth(np.r_[z, -z]).T / 5
            expected = np.interp(np.log(baskets), grid, values[date]).mean(1)
            s = s * growth(random.standard_normal((outer, 5)))
            basket, discount = s.mean(1), np.exp(-rate * dt * date)
            martingale += discount * (np.interp(np.log(basket), grid, values[date]) - expected)
            net = discount * np.maximum(100 - basket, 0) - martingale
            may = (basket < 100) | (date == 20)
            wants = 100 - basket > np.interp(np.log(basket), grid, holding[date])
            earned = np.where(np.isnan(earned) & may & wants, net, earned)
            best = np.where(may, np.maximum(best, net), best)
        return earned.mean(), best.mean()

    lower, upper = np.array([batch() for _ in range(batches)]).T
    show("M9 at least", lower)
    show("M9 at most", upper)


if __name__ == "__main__":
    m5()
    m8()
    m9()
