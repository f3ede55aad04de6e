// The interbank game of Carmona, Fouque and Sun (2015), against its closed form in continuous time.
import { evaluatePolicy, formulaPolicy, solveGame } from '@kolmo/control';
import type { ControlledProcess, Equilibrium, Policy, Valuation } from '@kolmo/control';
import type { RunOptions } from '@kolmo/kernel';
import { type Case, linspace, trial } from '../case.js';

const [BANKS, A, Q, EPSILON] = [10, 1, 1, 10];

/** η solves η' = 2 (a + q) η + R η² - (ε - q²) with η(1) = c, where R = 1 - 1 / N². */
function eta(t: number, c: number, banks: number): number {
  const R = 1 - 1 / banks ** 2;
  const root = Math.sqrt((A + Q) ** 2 + R * (EPSILON - Q ** 2));
  const [upper, lower] = [(root - A - Q) / R, (-root - A - Q) / R];
  const ratio = ((c - upper) / (c - lower)) * Math.exp(-2 * root * (1 - t));
  return (upper - lower * ratio) / (1 - ratio);
}

const MIDPOINTS = linspace(0.0005, 0.9995, 1000);
/** The cost of a bank when all start level. */
const exactValue = (c: number, banks: number): number =>
  ((1 - 1 / banks) * MIDPOINTS.reduce((total, t) => total + eta(t, c, banks), 0)) / 2000;

const cost = (u: string, y: string): string => `(${u}^2 / 2 - q * ${u} * ${y} + epsilon * ${y}^2 / 2) * dt`;
const shared = {
  horizon: 1,
  steps: 100,
  controls: { u: { range: [-2, 2] } },
  goal: 'minimise',
  diffusion: { x: 1 },
} as const;

/** Bank 0's problem. The banks start apart, so that it learns to answer any gap at any time. */
const amongBanks = (c: number): ControlledProcess => ({
  ...shared,
  parameters: {
    a: A,
    q: Q,
    epsilon: EPSILON,
    c,
    own: Array.from({ length: BANKS }, (_, i) => Number(i === 0)),
  },
  noise: { z: { type: 'normal', size: BANKS } },
  state: { x: '0.4 * z' },
  define: { gaps: 'mean(x) - x', y: 'gaps[0]' },
  observe: { y: 'y' },
  drift: { x: 'a * gaps + own * u + (1 - own) * rival(gaps)' },
  running: cost('u', 'y'),
  terminal: 'c * y^2 / 2',
});

/** Every bank follows the rival's policy from a level start, on a fine grid. Their costs are averaged. */
const allAlike = (c: number): ControlledProcess => ({
  ...shared,
  steps: 1000,
  parameters: { a: A, q: Q, epsilon: EPSILON, c },
  state: { x: Array<number>(BANKS).fill(0) },
  define: { gaps: 'mean(x) - x', lent: 'rival(gaps)' },
  drift: { x: 'a * gaps + lent' },
  running: `mean(${cost('lent', 'gaps')})`,
  terminal: 'mean(c * gaps^2 / 2)',
});

/** One bank in a crowd whose mean is `m`. */
const inCrowd = (c: number): ControlledProcess => ({
  ...shared,
  parameters: { a: A, q: Q, epsilon: EPSILON, c, m: 0 },
  noise: { z: 'normal' },
  state: { x: '0.4 * z' },
  define: { y: 'm[k] - x' },
  observe: { y: 'y' },
  drift: { x: 'a * y + u' },
  running: cost('u', 'y'),
  terminal: 'c * y^2 / 2',
});

const PLAY = {
  rounds: 3,
  paths: 8192,
  method: { type: 'direct', hidden: [8, 8], iterations: 1200, rate: 0.02 },
} as const;

async function playedByTen(c: number, options: RunOptions): Promise<[Equilibrium, Valuation]> {
  const found = await solveGame(amongBanks(c), { ...options, ...PLAY, rival: 'rival' });
  const everyone = { ...allAlike(c), policies: { rival: found.policy } };
  return [
    found,
    await evaluatePolicy(everyone, formulaPolicy(everyone, { u: 0 }), { ...options, paths: 32_768 }),
  ];
}

async function playedByCrowd(c: number, options: RunOptions): Promise<[Equilibrium, Valuation]> {
  const found = await solveGame(inCrowd(c), { ...options, ...PLAY, means: { m: 'x' } });
  const level = { ...inCrowd(c), steps: 1000, state: { x: 0 }, define: { y: '-x' } };
  return [found, await evaluatePolicy(level, found.policy, { ...options, paths: 2 ** 17 })];
}

/** The relative root mean square error. Gaps have a deviation of about 0.37. */
function controlErrorOf(policy: Policy, c: number, banks: number): number {
  let [missed, size] = [0, 0];
  for (const t of linspace(0, 0.98, 50)) {
    for (const y of linspace(-0.6, 0.6, 7)) {
      const own = -y / (1 - 1 / banks);
      const x = banks === BANKS ? Array<number>(BANKS).fill(0).with(0, own) : own;
      const exact = (Q + (1 - 1 / banks) * eta(t, c, banks)) * y;
      missed += ((policy.decide(t, { x }).u as number) - exact) ** 2;
      size += exact ** 2;
    }
  }
  return Math.sqrt(missed / size);
}

const systemicRisk = (c: number, banks: number): Case => ({
  summary: `A game of ${banks === BANKS ? 'ten' : 'infinitely many'} banks by fictitious play`,
  sizes: {},
  isReference: true,
  prepare: (_, options) =>
    trial(
      () => (banks === BANKS ? playedByTen : playedByCrowd)(c, options),
      ([{ policy, gains }, { value, standardError, runtime }]) => {
        const reference = exactValue(c, banks);
        const found = {
          reference,
          controlError: controlErrorOf(policy, c, banks),
          lastGain: gains.at(-1)!.value,
        };
        return { value, standardError, error: Math.abs(value - reference), ...found, runtime };
      },
    ),
});

export const gameCases: Readonly<Record<string, Case>> = {
  'systemic-risk-c0': systemicRisk(0, BANKS),
  'systemic-risk-c1': systemicRisk(1, BANKS),
  'systemic-risk-mean-field': systemicRisk(1, Infinity),
};
