// Ackerer, Tagasovska and Vatter (2020), "Deep smoothing of the implied volatility surface": total variance is an SSVI
// prior times a network. Calendar and butterfly arbitrage are penalised on a grid, and so not ruled out.
import { boundRun, column, defineKernel, derivative, formula, parameter } from '@kolmo/kernel';
import type { Expr, RunResult } from '@kolmo/kernel';
import {
  bind,
  type BoundNetwork,
  defineResiduals,
  mlp,
  type Network,
  parametersOf,
  trainGaussNewton,
} from '@kolmo/nn';
import { aroundTheMoney, geometric, merged } from '../grids.js';
import type { Fitted, FitOptions, Shape, Smile, State } from '../method.js';
import { differences, strikeBump, timeSlope, varianceShape } from './shapes.js';
import { fit as fitSsvi, varianceOf } from './ssvi.js';

const ITERATIONS = 150;
const PENALTY = 10;
/** How far above 0 the penalties begin, so that the conditions also hold between the grid's points. */
const MARGIN = 0.02;

const partsOf = (): { correction: Network } => ({
  correction: mlp({ inputs: 2, hidden: [12, 12], activation: 'tanh', outputGain: 0.01 }),
});

/** The logarithm of the factor on the prior. */
function correctionAt(network: BoundNetwork, k: Expr, time: Expr): Expr {
  const z = formula('k / (level * sqrt(time))', { k, time, level: parameter('level') });
  // Both inputs are of about unit size, however far out the strike is.
  return network([formula('z / (1 + z^2 / 4)^0.4 / 2', { z }), formula('(log(time) + 1) / 2', { time })]);
}

function residualOf(network: BoundNetwork): Expr {
  const [k, time] = [column('k'), column('time')];
  const n = correctionAt(network, k, time);
  const nK = derivative(n, k);
  const given = Object.fromEntries(
    ['prior', 'priorK', 'priorKK', 'priorT', 'volatility', 'weight', 'penalty'].map((name) => [
      name,
      column(name),
    ]),
  );
  const scope = { ...given, k, time, n, nK, nKK: derivative(nK, k), nT: derivative(n, time), margin: MARGIN };
  // The columns of the prior's derivatives are divided by the prior, as is `slope` by the variance.
  const [w, slope] = [formula('prior * exp(n)', scope), formula('priorK + nK', scope)];
  const g = formula(
    '(1 - k * slope / 2)^2 - slope^2 * w / 4 * (1 + w / 4) + w / 2 * (priorKK + 2 * priorK * nK + nK^2 + nKK)',
    { ...scope, w, slope },
  );
  return formula(
    'weight * (sqrt(w / time) - volatility) + penalty * (max(margin - g, 0) + max(margin - time * (priorT + nT), 0))',
    { ...scope, w, g },
  );
}

export async function fit(smiles: readonly Smile[], options: FitOptions): Promise<Fitted<State>> {
  const { seed = 1, device, threads, signal } = options;
  const { state } = await fitSsvi(smiles, options);
  const variance = varianceOf(state);
  const { level, time: last } = smiles.at(-1)!;
  const quoted = smiles.flatMap(({ points, time }) =>
    points.map(({ x, volatility, width }) => ({ x, time, volatility, weight: 1 / width, penalty: 0 })),
  );
  const probed = merged(geometric(smiles[0].time / 8, 2 * last, 16), [...state.times]).flatMap((time) => {
    const deviation = level * Math.sqrt(time);
    const reach = Math.max(20 * deviation, 2);
    return aroundTheMoney(-reach, reach, deviation, 31).map((x) => ({
      x,
      time,
      volatility: 0,
      weight: 0,
      penalty: PENALTY,
    }));
  });
  const rows = [...quoted, ...probed].map(({ x, ...row }) => {
    const k = Math.log(x);
    const [prior, slope, curvature] = differences((at) => variance(at, row.time), k, strikeBump(row.time));
    return {
      ...row,
      k,
      prior,
      priorK: slope / prior,
      priorKK: curvature / prior,
      priorT: timeSlope(variance, k, row.time) / prior,
    };
  });
  const names = Object.keys(rows[0]) as (keyof (typeof rows)[0])[];
  const columns = Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
  const residuals = defineResiduals({
    parts: partsOf(),
    residual: ({ correction }) => residualOf(correction),
  });
  const training = {
    rows: rows.length,
    columns,
    parameters: { level },
    iterations: ITERATIONS,
    seed,
    device,
    threads,
    signal,
  };
  const { weights, reason } = await trainGaussNewton(residuals, training);
  return { state: { ...state, level: Float64Array.of(level), weights }, converged: reason !== 'iterations' };
}

export function open(state: State): Shape {
  const [parts, prior] = [partsOf(), varianceOf(state)];
  const kernel = defineKernel({
    outputs: { n: correctionAt(bind(parts, 'net').correction, parameter('k'), parameter('time')) },
  });
  const parameters = { ...parametersOf({ parts, weights: state.weights }, 'net'), level: state.level[0] };
  const correction = boundRun(kernel, { rows: 1, parameters: { ...parameters, k: 0, time: 1 } }, [
    'k',
    'time',
  ]);
  // One short row without sums is answered at once, never by a promise.
  return varianceShape(
    (k, time) => prior(k, time) * Math.exp((correction([k, time]) as RunResult<'n', never>).outputs.n[0]),
  );
}
