// A version of each kind of job that ends in a moment: the kind, the example that it starts from, and what differs.
const network = { hidden: [2], iterations: 4, batch: 8 };
const bounds = { trainingPaths: 64, paths: 64, outerPaths: 2, innerPaths: 64 };
const regression = (more) => ({ method: { type: 'regression', ...bounds, ...more }, greeks: false });
const simulated = (more) => ({
  method: { type: 'monte-carlo', paths: 64, steps: 4, ...more },
  greeks: ['delta'],
});
const few = (times, more) => ({
  type: 'bermudan',
  payoff: 'max(max(S) - 100, 0)',
  expiry: 1,
  exerciseTimes: times,
  ...more,
});
const bermudan = (more) => [
  'price',
  'jobs/bermudan-max-call',
  {
    ...regression(more),
    product: few(3),
    model: { type: 'black-scholes', volatility: 0.2, correlation: 0.3 },
  },
];
const product = (type, more) => [
  'price',
  'jobs/black-scholes-call',
  { product: { type, right: 'put', strike: 100, expiry: 1, ...more } },
];
const bsde = (name, method) => [
  'solve',
  `equations/${name}`,
  { dimension: 1, correlation: undefined, method },
];
const pde = (name, method, more) => ['solve', `equations/${name}`, { method, ...more }];
const policy = (name, method = { type: 'direct', ...network }) => [
  'solve',
  `policies/${name}`,
  { method, paths: 64, steps: 2 },
];
const calibration = (quotes, fit, more) => [
  'calibrate',
  undefined,
  { quotes, fit: { minExpiry: 0.01, maxExpiry: 30, ...fit }, ...more },
];
const neural = { hidden: [2], steps: 4, batch: 8, rate: 0.01 };

const jumps = { jumpIntensity: 0.5, jumpMean: -0.1, jumpVol: 0.2 };
const MODELS = [
  { type: 'merton', volatility: 0.15, ...jumps },
  { type: 'bates', v0: 0.03, kappa: 2, theta: 0.04, volOfVol: 0.4, rho: -0.6, ...jumps },
  { type: 'cev', volatility: 2, beta: 0.5 },
  { type: 'sabr', alpha: 2, beta: 0.5, rho: -0.3, nu: 0.4 },
  { type: 'variance-gamma', sigma: 0.18, nu: 0.3, theta: -0.2 },
];
const onRates = (model, terms) => [
  'price',
  undefined,
  { market: { rate: 0.03 }, model, product: { strike: 0.03, tenor: 2, ...terms } },
];
const g2 = { type: 'g2', a: 0.8, sigma: 0.015, b: 0.04, eta: 0.011, rho: -0.8 };

export const TINY_JOBS = [
  ['price', 'jobs/black-scholes-call'],
  ['price', 'jobs/american-put', { greeks: ['delta'] }],
  ['price', 'jobs/swaption'],
  ['price', 'jobs/heston-call', { method: undefined }],
  ...['heston-call', 'own-model', 'best-of-call'].map((name) => ['price', `jobs/${name}`, simulated()]),
  ['price', 'jobs/autocallable', simulated({ sobol: true })],
  product('american'),
  product('barrier', { barrierType: 'down-and-out', barrier: 80, rebate: 1 }),
  product('bermudan', { exerciseTimes: 3 }),
  bermudan({ degree: 2 }),
  bermudan({ algorithm: 'tsitsiklis-van-roy', dual: 'one-step' }),
  bermudan({ algorithm: 'regress-later' }),
  bermudan({ algorithm: 'bundling', bundles: 2 }),
  bermudan({ algorithm: 'dynamic-chebyshev', nodes: 3 }),
  bermudan({ algorithm: 'deep-stopping', network: neural }),
  bermudan({ algorithm: 'neural-boundary', network: neural }),
  [
    'price',
    'jobs/fractional-stopping',
    { ...regression({ history: 1 }), product: few(3, { payoff: 'S - 10' }) },
  ],
  [
    'price',
    'jobs/swing',
    {
      ...regression(),
      product: {
        type: 'swing',
        right: 'put',
        strike: 100,
        expiry: 1,
        exerciseTimes: 4,
        rights: 2,
        refraction: 0.1,
      },
    },
  ],
  [
    'price',
    'jobs/callable-note',
    {
      ...regression(),
      product: {
        type: 'callable-note',
        expiry: 1,
        observations: 3,
        initial: 100,
        notional: 100,
        coupon: 0.01,
        knockInBarrier: 0.7,
      },
    },
  ],
  [
    'price',
    'jobs/bermudan-swaption',
    {
      ...regression(),
      market: { rate: 0.03 },
      product: {
        type: 'bermudan-swaption',
        side: 'payer',
        expiry: 1,
        tenor: '3Y',
        strike: 0.03,
        notional: 100,
      },
    },
  ],
  bsde('two-rates', { type: 'quadrature', steps: 2 }),
  bsde('basket-put', { type: 'quadrature', steps: 2 }),
  bsde('default-risk', { type: 'picard', depth: 2, steps: 2, tolerance: 10 }),
  bsde('two-rates', { type: 'deep-bsde', steps: 2, ...network, tolerance: 10 }),
  bsde('basket-put', { type: 'dbdp', steps: 2, ...network, tolerance: 10 }),
  bsde('two-rates', { type: 'regression', steps: 2, trainingPaths: 256, paths: 256, tolerance: 10 }),
  pde('american-put', { type: 'adam', hidden: [2], steps: 4, rounds: 1 }),
  pde('put-family', { type: 'network', hidden: [2], steps: 4, batch: 32, timeSteps: 2, tolerance: 1 }),
  pde(
    'basket-box',
    { type: 'regression', learner: 'ridge', points: 64, paths: 2, timeSteps: 2, tolerance: 1 },
    { dimension: 2, evaluateAt: [[100, 100]] },
  ),
  ...['collateral', 'execution', 'portfolio', 'robust-portfolio', 'interbank-mean-field'].map((name) =>
    policy(name),
  ),
  policy('market-making', { type: 'actor-critic', ...network }),
  policy('portfolio', { type: 'bellman', samples: 64, passes: 1 }),
  ['solve', 'control/deep-hedge', { method: network, paths: 64, rebalances: 2, sold: 1 }],
  [
    'solve',
    'control/deep-hedge',
    {
      method: network,
      paths: 64,
      rebalances: 2,
      model: { type: 'black-scholes', volatility: 0.2 },
      instruments: undefined,
    },
  ],
  ...['forest', 'power-plant'].map((name) => ['solve', `control/${name}`, { times: 4, method: bounds }]),
  [
    'solve',
    'control/gas-storage',
    { times: 3, capacity: 40_000, inventory: 10_000, withdrawal: 10_000, method: bounds },
  ],
  ['trades', 'market'],
  [
    'train',
    'jobs/black-scholes-call',
    { domain: { spot: [80, 120], expiry: [0.5, 2] }, learner: { type: 'chebyshev', nodes: 4 } },
  ],
  [
    'train',
    'jobs/black-scholes-call',
    { domain: { spot: [80, 120] }, learner: 'least-squares', design: { type: 'sobol', count: 32 } },
  ],
  [
    'backtest',
    'signals/backtest',
    {
      halfLifeDays: [3],
      horizon: 1,
      training: 120,
      test: 60,
      embargo: 0,
      costBps: 5,
      trials: 1,
      latencyMinutes: 15,
      sessionsPerYear: 252,
    },
  ],
  ['risk', 'risk/historical', { horizon: 0.01, standInTolerance: 0.01 }],
  [
    'risk',
    'risk/simulated',
    {
      scenarios: {
        count: 200,
        degreesOfFreedom: 5,
        correlation: 0.5,
        factors: { ACME: { volatility: 0.25, drift: 0 }, BOLT: { volatility: 0.3 } },
      },
    },
  ],
  [
    'exposure',
    'exposure/book',
    {
      paths: 100,
      times: [0.5, 1],
      confidence: 0.95,
      credit: { spread: 0.01, recovery: 0.4 },
      ownCredit: { spread: 0.01 },
    },
  ],
  calibration(
    'chain',
    {
      model: 'heston',
      fixed: { kappa: 1.5, theta: 0.04, rho: -0.7 },
      start: { v0: 0.04 },
      bounds: { volOfVol: [0.1, 2] },
    },
    { file: { rate: 0.03 } },
  ),
  calibration(
    'swaptions',
    { model: 'hull-white', start: { sigma: 0.01 }, bounds: { a: [0.01, 0.5] } },
    { pull: 0.1, file: { rate: 0.03 } },
  ),
  calibration(
    'swaptions',
    {
      model: 'g2',
      fixed: { a: 0.8, b: 0.04, rho: -0.8 },
      loss: 'price',
      robust: { type: 'huber', scale: 0.01 },
    },
    { file: { rate: 0.03 } },
  ),
  calibration(
    'chain',
    {
      model: 'merton',
      fixed: { jumpVol: 0.2, jumpMean: -0.1 },
      start: { volatility: 0.2 },
      weights: 'spread',
      optimiser: 'l-bfgs-b',
    },
    { file: { rate: 0.03, spot: 1000, dividendYield: 0.01 } },
  ),
  ...['svi', 'ssvi'].map((method) => ['surface', undefined, { method, minExpiry: 0.01, maxExpiry: 2 }]),
  ['surface', undefined, { method: 'fengler', smoothing: 1, maxExpiry: 2 }],
  ...MODELS.flatMap((model) =>
    [{}, simulated()].map((more) => ['price', 'jobs/black-scholes-call', { model, ...more }]),
  ),
  product('digital'),
  product('lookback'),
  ['price', 'jobs/black-scholes-call', { ...product('asian', { fixings: 3 })[2], ...simulated() }],
  [
    'price',
    'jobs/heston-call',
    simulated({ multilevel: true, paths: undefined, steps: undefined, tolerance: 1 }),
  ],
  onRates({ type: 'hull-white', a: 0.05, sigma: 0.01 }, { type: 'cap' }),
  onRates(g2, { type: 'swaption', side: 'payer', expiry: 1 }),
];
