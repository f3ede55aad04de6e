// Control problems with closed forms, which docs/control.md derives. `controlError` is a relative root mean square.
import { solveControl, type ControlledProcess, type Method, type Solution } from '@kolmo/control';
import { rootMeanSquare } from '@kolmo/math';
import { type Case, trial } from '../case.js';
import { gameCases } from './control-games.js';
import { marketMakingCases } from './market-making.js';

interface Known {
  readonly summary: string;
  readonly process: ControlledProcess;
  readonly value: number;
  /** Pairs of a learned control and the exact one. */
  controls(solution: Solution): (readonly [number, number])[];
}

const against = (known: Known, method?: Method): Case => ({
  summary: known.summary,
  sizes: {},
  prepare: (_, options) =>
    trial(
      () => solveControl(known.process, { ...options, method, paths: 2 ** 19 }),
      (solution) => {
        const { value, standardError, warnings, runtime } = solution;
        const pairs = known.controls(solution);
        const controlError =
          rootMeanSquare(pairs.map(([found, exact]) => found - exact)) /
          rootMeanSquare(pairs.map(([, exact]) => exact));
        const found = { reference: known.value, controlError, warnings };
        return { value, standardError, error: Math.abs(value - known.value), ...found, runtime };
      },
    ),
});

/** Each date's mean state, and a deviation to either side. */
const visited = ({ states }: Solution, name: string): (readonly [k: number, state: number])[] =>
  states[name].mean
    .slice(0, -1)
    .flatMap((mean, k) => [-1, 0, 1].map((side) => [k, mean + side * states[name].deviation[k]] as const));

/** The share is kept between dates by continuous trading, so the step is exact. */
const merton: Known = {
  summary: "Merton's portfolio under power utility",
  process: {
    horizon: 1,
    steps: 12,
    parameters: { mu: 0.08, r: 0.02, sigma: 0.2, gamma: 3 },
    state: { W: 1 },
    controls: { share: { range: [-1, 1] } },
    noise: { z: 'normal' },
    next: {
      W: 'W * exp((r + share * (mu - r) - (share * sigma)^2 / 2) * dt + share * sigma * sqrt(dt) * z)',
    },
    goal: 'maximise',
    terminal: 'W^(1 - gamma) / (1 - gamma)',
  },
  value: -0.5 * Math.exp(-2 * (0.02 + 0.06 ** 2 / (2 * 3 * 0.2 ** 2))),
  controls: (solution) =>
    visited(solution, 'W').map(([k, W]) => [solution.policy.decide(k / 12, { W }).share as number, 0.5]),
};

function almgrenChriss(): Known {
  const parameters = { X: 1e6, sigma: 0.95, gamma: 2.5e-7, eta: 2.5e-6, epsilon: 0.0625 };
  const { X, sigma, gamma, eta, epsilon } = parameters;
  const [aversion, impact] = [1e-6, eta - gamma / 2];
  const kappa = Math.acosh(1 + (aversion * sigma ** 2) / impact / 2);
  const held = (k: number): number => (X * Math.sinh(kappa * (5 - k))) / Math.sinh(5 * kappa);
  const sales = [0, 1, 2, 3, 4].map((k) => held(k) - held(k + 1));
  const costs = sales.map((sold, k) => impact * sold ** 2 + aversion * (sigma * held(k + 1)) ** 2);
  return {
    summary: 'Selling a million shares in five days, by mean and variance',
    process: {
      horizon: 5,
      steps: 5,
      parameters,
      state: { x: 'X' },
      controls: { sold: { min: 'k == steps - 1 ? x : 0', max: 'x', range: [0, 5e5] } },
      noise: { z: 'normal' },
      next: { x: 'x - sold' },
      goal: 'minimise',
      running: 'sold * (epsilon + eta * sold) + (x - sold) * (gamma * sold - sigma * z)',
      risk: { type: 'mean-variance', aversion },
    },
    value: costs.reduce((a, b) => a + b, (gamma * X ** 2) / 2 + epsilon * X),
    controls: ({ controls }) => sales.map((sold, k) => [controls.sold.mean[k], sold]),
  };
}

function regulator(): Known {
  const steps = 10;
  const [dt, decay] = [1 / steps, 1 - 0.5 / steps];
  const gains: number[] = [];
  let [curvature, level] = [1, 0];
  for (let k = 0; k < steps; k++) {
    level += curvature * 0.4 ** 2 * dt;
    gains.unshift((curvature * decay) / (1 + curvature * dt));
    curvature = dt + decay * gains[0];
  }
  return {
    summary: 'A linear-quadratic regulator',
    process: {
      horizon: 1,
      steps,
      state: { x: 1 },
      controls: { u: { range: [-3, 3] } },
      drift: { x: 'u - 0.5 * x' },
      diffusion: { x: 0.4 },
      goal: 'minimise',
      running: '(x^2 + u^2) * dt',
      terminal: 'x^2',
    },
    value: curvature + level,
    controls: (solution) =>
      visited(solution, 'x').map(([k, x]) => [
        solution.policy.decide(k * dt, { x }).u as number,
        -gains[k] * x,
      ]),
  };
}

const METHODS = ['direct', 'actor-critic', 'bellman', 'fitted-q'] as const;

export const controlCases: Readonly<Record<string, Case>> = {
  'merton-crra': against(merton),
  'almgren-chriss': against(almgrenChriss()),
  ...Object.fromEntries(METHODS.map((type) => [`linear-quadratic-${type}`, against(regulator(), { type })])),
  ...gameCases,
  ...marketMakingCases,
};
