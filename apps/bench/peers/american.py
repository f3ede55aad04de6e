"""american-put and american-chain: American puts in the Black-Scholes model."""

from collections.abc import Callable
from functools import partial

import numpy as np
import QuantLib as ql
from harness import Array, Row, main, measure, tool
from market import TODAY, gbm

Engine = Callable[[ql.BlackScholesMertonProcess], ql.PricingEngine]
Put = tuple[float, float, int, float, float, float]  # spot, strike, days, r, q, volatility

PUTS = [
    (36, 40, 365, 0.06, 0.0, 0.2),
    (40, 40, 365, 0.06, 0.0, 0.2),
    (44, 40, 730, 0.06, 0.0, 0.4),
    (40, 40, 1095, 0.05, 0.03, 0.3),
]
KNOWN = np.array([4.486674448, 2.319574279, 5.646731352, 6.738327442])
CHAIN = [
    (100, strike, 7 * week, 0.05, 0.01, 0.45 - strike / 500)
    for week in range(1, 101)
    for strike in np.linspace(70, 130, 100).tolist()
]


def finite_differences(process: ql.BlackScholesMertonProcess) -> ql.PricingEngine:
    """The worst error is 0.53 / steps + 22 / nodes^2, so this is about the cheapest grid that reaches 1e-4."""
    return ql.FdBlackScholesVanillaEngine(process, 8000, 825)


def fixed_point(process: ql.BlackScholesMertonProcess) -> ql.PricingEngine:
    """The same integral equation as Kolmo's, with a small scheme that reaches 1e-4 on the four puts."""
    return ql.QdFpAmericanEngine(process, ql.QdFpLegendreScheme(7, 3, 7, 27))


def timed(puts: list[Put], engine: Engine) -> tuple[Array, Row]:
    """Building the options is not timed."""
    options = []
    for spot, strike, days, r, q, sigma in puts:
        payoff = ql.PlainVanillaPayoff(ql.Option.Put, strike)
        option = ql.VanillaOption(payoff, ql.AmericanExercise(TODAY, TODAY + days))
        option.setPricingEngine(engine(gbm(spot, r, q, sigma)))
        options.append(option)

    def work() -> Array:
        for option in options:
            option.recalculate()
        return np.array([option.NPV() for option in options])

    prices, timing = measure(work)
    return prices, tool("QuantLib", threads=1) | timing


def four_puts(engine: Engine) -> Row:
    prices, row = timed(PUTS, engine)
    return row | {"value": prices, "error": np.abs(prices - KNOWN).max()}


def chain() -> Row:
    prices, row = timed(CHAIN, fixed_point)
    return row | {"value": prices.mean()}


if __name__ == "__main__":
    main(
        {
            ("american-put", "quantlib-fd"): partial(four_puts, finite_differences),
            ("american-put", "quantlib-fixed-point"): partial(four_puts, fixed_point),
            ("american-chain", "quantlib-fixed-point"): chain,
        }
    )
