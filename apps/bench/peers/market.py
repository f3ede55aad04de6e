"""QuantLib market objects whose dates map to plain year fractions."""

from collections.abc import Sequence

import QuantLib as ql

TODAY = ql.Date(1, 1, 2025)
CALENDAR = ql.NullCalendar()
ql.Settings.instance().evaluationDate = TODAY
DAYS = ql.Actual365Fixed()
PRICE_ERROR = ql.BlackCalibrationHelper.PriceError


def quote(value: float) -> ql.QuoteHandle:
    return ql.QuoteHandle(ql.SimpleQuote(value))


def flat(rate: float) -> ql.YieldTermStructureHandle:
    return ql.YieldTermStructureHandle(ql.FlatForward(TODAY, rate, DAYS))


def gbm(spot: float, r: float, q: float, sigma: float) -> ql.BlackScholesMertonProcess:
    surface = ql.BlackVolTermStructureHandle(ql.BlackConstantVol(TODAY, CALENDAR, sigma, DAYS))
    return ql.BlackScholesMertonProcess(quote(spot), flat(q), flat(r), surface)


def heston(spot: float, r: float, q: float, params: Sequence[float]) -> ql.HestonProcess:
    """`params` is (v0, kappa, theta, xi, rho)."""
    scheme = ql.HestonProcess.FullTruncation
    return ql.HestonProcess(flat(r), flat(q), quote(spot), *params, scheme)


def european_call(strike: float, days: int) -> ql.VanillaOption:
    payoff = ql.PlainVanillaPayoff(ql.Option.Call, strike)
    return ql.VanillaOption(payoff, ql.EuropeanExercise(TODAY + days))


def calibrate(
    model: ql.CalibratedModel,
    helpers: Sequence[ql.BlackCalibrationHelper],
    engine: ql.PricingEngine,
) -> None:
    """Levenberg-Marquardt on relative price errors, given helpers that report `PriceError`.

    `RelativePriceError` takes an absolute value, whose kink stalls the solver near the solution.
    """
    for helper in helpers:
        helper.setPricingEngine(engine)
    weights = [helper.marketValue() ** -2 for helper in helpers]
    stop = ql.EndCriteria(1000, 100, 1e-8, 1e-8, 1e-8)
    model.calibrate(helpers, ql.LevenbergMarquardt(), stop, ql.NoConstraint(), weights)
