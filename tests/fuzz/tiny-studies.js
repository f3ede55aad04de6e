// As tiny-jobs.js, for the commands that run many pricings: learn, compare and exposure.
const learning = (product, more) => [
  'learn',
  undefined,
  {
    product: { expiry: 1, ...product },
    box: { spot: [900, 1100], volatility: [0.15, 0.25], maturity: [0.5, 1] },
    tolerance: 50,
    budget: 1e6,
    ...more,
  },
];
const call = { right: 'call', strike: 1000 };

const method = { type: 'regression', trainingPaths: 64, paths: 64, outerPaths: 2, innerPaths: 64 };
const comparison = (example, learners, product, more) => [
  'learners',
  `jobs/${example}`,
  { learners, seeds: 2, method, product: { expiry: 1, ...product }, ...more },
];
const put = { right: 'put', strike: 100, exerciseTimes: 3 };

const exposure = (model, more) => [
  'exposure',
  'exposure/book',
  { model, paths: 100, times: [0.25, 1, 3], standInTolerance: 0.1, ...more },
];

/** The trades on assets then fail, and the others go on. */
const RATES_ALONE = { underlyings: undefined, correlation: undefined };

export const TINY_STUDIES = [
  learning({ type: 'european', ...call }),
  learning({ type: 'european', ...call }, { box: undefined, tolerance: undefined }),
  learning({ type: 'digital', ...call, cash: 100 }),
  learning({ type: 'asian', ...call, fixings: [0.5, 1], pastFixings: { average: 990, count: 2 } }),
  learning({ type: 'barrier', ...call, barrierType: 'up-and-out', barrier: 1300, rebate: 1, monitoring: 4 }),
  learning({ type: 'lookback', right: 'put', strike: 'floating', extreme: 1100, monitoring: 3 }),
  learning({
    type: 'autocallable',
    observations: 2,
    initial: 1000,
    notional: 1000,
    coupon: 0.02,
    knockInBarrier: 0.7,
  }),
  learning({ type: 'european', payoff: 'log(S / K) ^ p', parameters: { K: 1000, p: 2 } }),
  comparison('black-scholes-call', undefined, { type: 'bermudan', ...put }),
  comparison('heston-call', ['polynomial', 'bundling', 'regress-later'], { type: 'bermudan', ...put }),
  comparison('black-scholes-call', ['forest', 'boosting', 'nearest-neighbours'], {
    type: 'bermudan',
    ...put,
  }),
  comparison('black-scholes-call', ['kernel-regression', 'gaussian-process', 'dynamic-chebyshev'], {
    type: 'bermudan',
    ...put,
  }),
  comparison('bermudan-max-call', ['polynomial', 'spline'], {
    type: 'bermudan',
    payoff: 'max(max(S) - 100, 0)',
    exerciseTimes: 2,
  }),
  comparison('swing', ['polynomial', 'piecewise-linear'], {
    type: 'swing',
    ...put,
    rights: 2,
    minimumRights: 1,
  }),
  comparison('callable-note', ['least-squares'], {
    type: 'callable-note',
    observations: 3,
    initial: 100,
    coupon: 0.01,
  }),
  comparison('bermudan-swaption', ['polynomial', 'spline'], {
    type: 'bermudan-swaption',
    side: 'payer',
    tenor: 3,
    strike: 0.03,
  }),
  exposure(
    { type: 'hull-white', a: 0.05, sigma: 0.01 },
    { credit: { spread: { times: [1, 5], spreads: [0.01, 0.02] }, recovery: 0.4 } },
  ),
  exposure({ type: 'g2', a: 0.8, sigma: 0.015, b: 0.04, eta: 0.011, rho: -0.8 }),
  exposure({ type: 'vasicek', r0: 0.03, kappa: 0.2, theta: 0.04, sigma: 0.01 }, RATES_ALONE),
  exposure({ type: 'cir-short-rate', r0: 0.03, kappa: 0.2, theta: 0.04, sigma: 0.05 }, RATES_ALONE),
];
