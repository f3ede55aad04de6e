// Trains a tiny model of each kind that `saved` lacks. The files there stay as they are: later releases must open them.
import { existsSync, writeFileSync } from 'node:fs';
import { solveBsde } from '@kolmo/bsde';
import { trainInverse, trainOptimiser } from '@kolmo/calibration/learned';
import { learnPricer } from '@kolmo/calibration/learned-pricer';
import { formulaPolicy, solveControl } from '@kolmo/control';
import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import { trainClassifier } from '@kolmo/nlp';
import { trainHeads } from '@kolmo/nlp/encoders';
import { solveHedge } from '@kolmo/control/hedging';
import { initialWeights, mlp, modelToBytes } from '@kolmo/nn';
import { solveGalerkin, solveKolmogorov } from '@kolmo/pde';
import { priceByRegression, solveSwitching } from '@kolmo/stopping';
import { chebyshev, fitOutputs, LEARNERS, ridge, withInputs } from '@kolmo/surrogates';
import { fitSurface, SURFACE_METHODS } from '@kolmo/volatility';
import { exampleText } from './examples.js';
import { ENCODER, swaptionDay } from './model-users.js';

const domain = { a: [0, 1], b: [1, 2] };
const pricer = ({ a, b }) => a * a + b;
const inputs = { a: [], b: [] };
for (let k = 0; k < 49; k++) [inputs.a[k], inputs.b[k]] = [(k % 7) / 6, 1 + Math.floor(k / 7) / 6];
const table = { inputs, values: inputs.a.map((a, k) => pricer({ a, b: inputs.b[k] })) };
const SMALL = { network: { hidden: [4], steps: 50 }, boosting: { trees: 3 }, forest: { trees: 3 } };
const learned = (name) => () =>
  LEARNERS[name](SMALL[name]).fit(name === 'tensor-train' ? { domain, pricer } : table);

const equation = { dimension: 2, horizon: 1, diffusion: 0.3, terminal: 'sum(x^2)' };
const bsde = (method) => async () =>
  (await solveBsde({ ...equation, dimension: 1, x0: 0.5, driver: '-0.1 * y', method })).solution;
const pde = (solve, method) => async () => (await solve({ ...equation, domain: [0, 1], method })).solution;

const regulator = {
  horizon: 1,
  steps: 2,
  state: { x: 1 },
  controls: { u: { min: -2, max: 2 } },
  drift: { x: 'u' },
  diffusion: { x: 0.3 },
  goal: 'minimise',
  running: 'u^2 * dt',
  terminal: 'x^2',
};
const control = (method) => async () => (await solveControl(regulator, { method, paths: 64 })).policy;

const quotes = [0.25, 1].flatMap((expiry) =>
  [80, 90, 100, 110, 120].map((strike) => ({ expiry, strike, volatility: 0.2 + (110 - strike) ** 2 / 2e4 })),
);
const surface = (method) => async () =>
  (await fitSurface({ quotes, market: { spot: 100, rate: 0.02 }, method })).surface;

const parts = { net: mlp({ inputs: 1, hidden: [3] }) };
const words = ['gains strongly', 'falls badly'];
const labels = Array.from({ length: 20 }, (_, k) => (k % 2 ? 'negative' : 'positive'));
const texts = labels.map((_, k) => `Firm ${k} ${words[k % 2]}`);
const days = Array.from({ length: 12 }, (_, k) => swaptionDay(k));

/** By the user in model-users.js, and then the kind. */
const MAKERS = {
  ...Object.fromEntries(
    Object.keys(LEARNERS)
      .filter((name) => !['auto', 'ridge', 'lasso'].includes(name))
      .map((name) => [`surrogate.${name}`, learned(name)]),
  ),
  'surrogate.chebyshev': () => chebyshev().fit({ domain, pricer }),
  'surrogate.transformed': () => withInputs(ridge(), ['a * a', 'log(b)'], { scale: 'b' }).fit(table),
  'outputs.chebyshev': () => fitOutputs(chebyshev(), { domain, pricer: ({ a, b }) => [a + b, a * b] }),
  'outputs.components': () =>
    fitOutputs(chebyshev(), { domain, pricer: ({ a, b }) => [a + b, a * b, a] }, { components: 2 }),
  'bsde.quadrature': bsde({ type: 'quadrature', steps: 2 }),
  'bsde.deep-bsde': bsde({ type: 'deep-bsde', steps: 2, hidden: [3], iterations: 20, tolerance: 1 }),
  'bsde.dbdp': bsde({ type: 'dbdp', steps: 2, hidden: [3], iterations: 20, tolerance: 1 }),
  'pde.kolmogorov': pde(solveKolmogorov, { type: 'network', hidden: [3], steps: 20, batch: 32 }),
  'pde.regression': pde(solveKolmogorov, { type: 'regression', learner: 'ridge' }),
  'pde.galerkin': pde(solveGalerkin, { type: 'adam', hidden: [3], steps: 5, rounds: 1 }),
  'control.formula': () => formulaPolicy(regulator, { u: '-x * (T - t)' }),
  'control.direct': control({ type: 'direct', hidden: [3], iterations: 20 }),
  'control.bellman': control({ type: 'bellman', samples: 64, passes: 1 }),
  'stopping.put': async () =>
    (
      await priceByRegression({
        market: { spot: 100, rate: 0.05 },
        model: { type: 'black-scholes', volatility: 0.2 },
        product: { type: 'bermudan', payoff: 'max(100 - S, 0)', expiry: 1, exerciseTimes: 3 },
      })
    ).policy,
  'stopping.impulse': async () =>
    (await solveSwitching({ ...JSON.parse(exampleText('control/forest.json')), times: 3 })).policy,
  'hedge.deep': async () =>
    (
      await solveHedge(
        {
          market: { spot: 100, rate: 0.02 },
          model: { type: 'black-scholes', volatility: 0.2 },
          product: { right: 'call', strike: 100, expiry: 1 },
          rebalances: 2,
          risk: { type: 'cvar', level: 0.5 },
          instruments: { shares: { type: 'asset', cost: 0.01 } },
        },
        { method: { hidden: [3], iterations: 300 }, paths: 64 },
      )
    ).policy,
  ...Object.fromEntries(SURFACE_METHODS.map((method) => [`surface.${method}`, surface(method)])),
  // Its own process takes half a megabyte, so a small one stands in.
  async 'surface.gaussian-process'() {
    const nodes = { x: inputs.a.map((a) => 0.75 + a / 2), root: inputs.b.map((b) => b / 2) };
    const values = nodes.x.map((x, k) => (1 - x + Math.hypot(1 - x, 0.16 * nodes.root[k])) / 2);
    const data = (await LEARNERS['gaussian-process']().fit({ inputs: nodes, values })).toBytes();
    const file = decodeModel((await surface('gaussian-process')()).toBytes());
    return { toBytes: () => encodeModel({ ...file, tensors: { process: { shape: [data.length], data } } }) };
  },
  'heads.attention': () =>
    trainHeads({ encoder: ENCODER, texts, tasks: { mood: labels } }, { units: 2, tokens: 3, passes: 2 }),
  'pricer.heston': async () =>
    (
      await learnPricer({
        model: 'heston',
        fixed: { kappa: 1, theta: 0.04, volOfVol: 0.3, rho: -0.5 },
        learner: ridge(),
        design: { type: 'sobol', count: 64 },
      })
    ).surrogate,
  'text.linear': () => trainClassifier({ texts, labels }),
  'network.mlp': () => ({ toBytes: () => modelToBytes({ parts, weights: initialWeights(parts) }) }),
  'inverse.hull-white': () =>
    trainInverse({ model: 'hull-white', days, samples: 200, steps: 20, hidden: [4] }),
  'optimiser.hull-white': () =>
    trainOptimiser({
      model: 'hull-white',
      quotes: days[0].quotes,
      market: days[0].market,
      evaluations: 4,
      problems: 100,
      units: 4,
      steps: 5,
    }),
};

for (const [name, make] of Object.entries(MAKERS)) {
  const path = new URL(`saved/${name}.kolmo`, import.meta.url);
  if (!existsSync(path)) writeFileSync(path, (await make()).toBytes());
}
