// Gatheral's raw SVI, expiry by expiry from the SSVI fit. Arbitrage is penalised on a grid, and so not ruled out.
import { aroundTheMoney } from '../grids.js';
import type { Fitted, FitOptions, Shape, Smile, State } from '../method.js';
import { fitWithin, type Range } from './least-squares.js';
import { butterflyFactor, differences, strikeBump, varianceShape } from './shapes.js';
import { alongTime, curvatureOf, fit as fitSsvi } from './ssvi.js';

const SIZE = 5;
const PENALTY = 100;
/** Keeps a smile with fewer quotes than parameters near its start. */
const PULL = 1e-3;

/** The least variance stands in for `a`, so that a bound keeps the variance positive. */
function sliceAt(parameters: Float64Array, k: number): number {
  const [least, b, rho, m, sigma] = [
    parameters[0],
    parameters[1],
    parameters[2],
    parameters[3],
    parameters[4],
  ];
  return (
    least + b * (rho * (k - m) + Math.sqrt((k - m) ** 2 + sigma ** 2) - sigma * Math.sqrt(1 - rho * rho))
  );
}

export async function fit(smiles: readonly Smile[], options: FitOptions): Promise<Fitted<State>> {
  const { times, thetas, smile } = (await fitSsvi(smiles, options)).state;
  const slices = new Float64Array(SIZE * smiles.length);
  let converged = true;
  for (const [at, { points, time }] of smiles.entries()) {
    const [theta, rho, phi] = [thetas[at], smile[0], curvatureOf(smile, thetas[at])];
    const reach = Math.max(8 * Math.sqrt(theta), 1);
    const grid = aroundTheMoney(-reach, reach, Math.sqrt(theta), 61).map(Math.log);
    const floors = grid.map((k) => (at > 0 ? sliceAt(slices.subarray(SIZE * (at - 1)), k) : 0));
    const ranges: Range[] = [
      [theta * (1 - rho * rho), 1e-3 * theta, 10 * theta],
      [(theta * phi) / 2, 0, 1],
      [rho, -0.999, 0.999],
      [-rho / phi, -reach, reach],
      [Math.sqrt(1 - rho * rho) / phi, 0.05 * Math.sqrt(theta), reach],
    ];
    const slice = await fitWithin(
      ranges,
      (trial) => {
        const variance = (k: number): number => sliceAt(trial, k);
        return [
          ...points.map(
            ({ x, volatility, width }) => (Math.sqrt(variance(Math.log(x)) / time) - volatility) / width,
          ),
          ...grid.map((k, j) => PENALTY * Math.max((1.001 * floors[j]) / variance(k) - 1, 0)),
          ...grid.map(
            (k) =>
              PENALTY * Math.max(0.01 - butterflyFactor(k, ...differences(variance, k, strikeBump(time))), 0),
          ),
          ...ranges.map(([start, lower, upper], j) => (PULL * (trial[j] - start)) / (upper - lower)),
        ];
      },
      options.signal,
    );
    slices.set(slice.x, SIZE * at);
    converged &&= slice.converged;
  }
  return { state: { times, slices }, converged };
}

export const open = ({ times, slices }: State): Shape =>
  varianceShape((k, time) => alongTime(times, time, (at) => sliceAt(slices.subarray(SIZE * at), k)));
