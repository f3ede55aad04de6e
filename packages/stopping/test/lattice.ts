// An independent answer for control problems with one Gaussian factor: dynamic programming on a grid.

export interface Move {
  reward: number;
  regime: number;
  /** The factor after the move, if the move changes it. */
  x?: number;
}

export interface LatticeProblem {
  start: number;
  /** The mean and deviation of the factor after a time `dt`. */
  law: (x: number, dt: number) => [mean: number, deviation: number];
  range: [number, number];
  times: readonly number[];
  rate: number;
  regimes: number;
  regime: number;
  moves: (date: number, x: number, regime: number) => Move[];
  /** After the last date's move. */
  terminal?: (x: number, regime: number) => number;
}

export const brownian =
  (drift: number, volatility: number): LatticeProblem['law'] =>
  (x, dt) => [x + drift * dt, volatility * Math.sqrt(dt)];

export const reverting =
  (kappa: number, theta: number, volatility: number): LatticeProblem['law'] =>
  (x, dt) => [
    theta + (x - theta) * Math.exp(-kappa * dt),
    volatility * Math.sqrt(-Math.expm1(-2 * kappa * dt) / (2 * kappa)),
  ];

/** The grid's spacing must be below the deviation of one step. */
export function latticeValue(problem: LatticeProblem, nodes = 401): number {
  const { start, law, range, times, rate, regimes, moves, terminal = () => 0 } = problem;
  const spacing = (range[1] - range[0]) / (nodes - 1);
  const grid = Array.from({ length: nodes }, (_, i) => range[0] + i * spacing);
  const between = (values: number[], x: number) => {
    const position = Math.min(Math.max((x - range[0]) / spacing, 0), nodes - 1.000001);
    const i = Math.floor(position);
    return values[i] + (position - i) * (values[i + 1] - values[i]);
  };
  const expectation = (x: number, dt: number) => {
    const [mean, deviation] = law(x, dt);
    const first = Math.min(Math.max(Math.ceil((mean - 7 * deviation - range[0]) / spacing), 0), nodes - 1);
    const weights = grid
      .slice(first, first + Math.ceil((14 * deviation) / spacing) + 1)
      .map((y) => Math.exp(-0.5 * ((y - mean) / deviation) ** 2));
    const scale = Math.exp(-rate * dt) / weights.reduce((a, b) => a + b);
    return (values: number[]) => scale * weights.reduce((total, w, j) => total + w * values[first + j], 0);
  };

  let held = Array.from({ length: regimes }, (_, regime) => grid.map((x) => terminal(x, regime)));
  for (let date = times.length - 1; ; date--) {
    const best = (x: number, regime: number) =>
      Math.max(...moves(date, x, regime).map((to) => to.reward + between(held[to.regime], to.x ?? x)));
    if (date === 0 && times[0] === 0) return best(start, problem.regime);
    const values = held.map((_, regime) => grid.map((x) => best(x, regime)));
    if (date === 0) return expectation(start, times[0])(values[problem.regime]);
    const steps = grid.map((x) => expectation(x, times[date] - times[date - 1]));
    held = values.map((value) => steps.map((step) => step(value)));
  }
}

export const evenTimes = (horizon: number, count: number, first = 1) =>
  Array.from({ length: count + 1 - first }, (_, k) => (horizon * (k + first)) / count);
