// Gatheral and Jacquier (2014), "Arbitrage-free SVI volatility surfaces", with their curvature function (4.5).
// Within the bounds used here, their theorems 4.1 and 4.2 rule out arbitrage.
import { bracket, type Fitted, type FitOptions, type Shape, type Smile, type State } from '../method.js';
import { fitWithin, type Range } from './least-squares.js';
import { type TotalVariance, varianceShape } from './shapes.js';

/** `smile` is rho, gamma, and eta as a share of the most that is free of arbitrage. */
export function curvatureOf([rho, gamma, share]: Float64Array, theta: number): number {
  return (2 * share) / (1 + Math.abs(rho)) / (theta ** gamma * (1 + theta) ** (1 - gamma));
}

const sliceAt = (k: number, theta: number, rho: number, phi: number): number =>
  (theta / 2) * (1 + rho * phi * k + Math.sqrt((phi * k + rho) ** 2 + 1 - rho * rho));

/** Linear between expiries, and in proportion to time beyond them. */
export function alongTime(times: Float64Array, time: number, atExpiry: (at: number) => number): number {
  const [early, late, share] = bracket(times, time);
  return early === late
    ? (atExpiry(early) * time) / times[early]
    : (1 - share) * atExpiry(early) + share * atExpiry(late);
}

export const varianceOf =
  ({ times, thetas, smile }: State): TotalVariance =>
  (k, time) => {
    const theta = alongTime(times, time, (at) => thetas[at]);
    return sliceAt(k, theta, smile[0], curvatureOf(smile, theta));
  };

export async function fit(smiles: readonly Smile[], { signal }: FitOptions): Promise<Fitted<State>> {
  const times = Float64Array.from(smiles, ({ time }) => time);
  const stateOf = (x: Float64Array): State => {
    let theta = 0;
    return {
      times,
      smile: x.slice(0, 3),
      thetas: times.map((time, at) => (theta += x[3 + at] * (time - (times[at - 1] ?? 0)))),
    };
  };
  const forwardVariances = smiles.map(({ level }): Range => [level ** 2, 1e-5, 400]);
  const { x, converged } = await fitWithin(
    [[-0.3, -0.999, 0.999], [0.4, 0.01, 0.5], [0.7, 1e-4, 1], ...forwardVariances],
    (trial) => {
      const { smile, thetas } = stateOf(trial);
      const residuals: number[] = [];
      smiles.forEach(({ points, time }, at) => {
        const phi = curvatureOf(smile, thetas[at]);
        for (const point of points) {
          residuals.push(
            (Math.sqrt(sliceAt(Math.log(point.x), thetas[at], smile[0], phi) / time) - point.volatility) /
              point.width,
          );
        }
      });
      return residuals;
    },
    signal,
  );
  return { state: stateOf(x), converged };
}

export const open = (state: State): Shape => varianceShape(varianceOf(state));
