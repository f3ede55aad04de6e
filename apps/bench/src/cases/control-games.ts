// The interbank game of Carmona, Fouque and Sun (2015), against its closed form in continuous time.
import { advantageOf, evaluatePolicy, formulaPolicy, solveGame } from '@kolmo/control';
import type { ControlledProcess, Equilibrium, Estimate, Policy, Valuation } from '@kolmo/control';
import type { RunOptions } from '@kolmo/kernel';
import { type Case, linspace, trial } from '../case.js';

const [BANKS, A, Q, EPSILON] = [10, 1, 1, 10];
const [FINE_STEPS, FINE_PATHS] = [1000, 4096];

/** η solves η' = 2 (a + q) η + R η² - (ε - q²) with η(1) = c, where R = 1 - 1 / N². */
function eta(t: number, c: number, banks: number): number {
  const R = 1 - 1 / banks ** 2;
  const root = Math.sqrt((A + Q) ** 2 + R * (EPSILON - Q ** 2));
  const [upper, lower] = [(root - A - Q) / R, (-root - A - Q) / R];
  const ratio = ((c - upper) / (c - lower)) * Math.exp(-2 * root * (1 - t));
  return (upper - lower * ratio) / (1 - ratio);
}

/** A bank borrows this multiple of its gap. */
const gainAt = (t: number, c: number, banks: number): number => Q + (1 - 1 / banks) * eta(t, c, banks);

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

/** Every bank borrows `lent` from a level start, on a fine grid. Their costs are averaged. */
const allAlike = (c: number, lent: string): ControlledProcess => ({
  ...shared,
  steps: FINE_STEPS,
  parameters: { a: A, q: Q, epsilon: EPSILON, c },
  state: { x: Array<number>(BANKS).fill(0) },
  define: { gaps: 'mean(x) - x', lent },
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

const PLAY = { paths: 8192 };

/** The exact feedback on the fine grid, and its cost there by a recursion for the variance of a gap. */
function exactPlay(c: number, banks: number): { gains: number[]; expected: number } {
  const dt = 1 / FINE_STEPS;
  const gains = Array.from({ length: FINE_STEPS }, (_, k) => gainAt(k * dt, c, banks));
  let [variance, total] = [0, 0];
  for (const gain of gains) {
    total += (gain ** 2 / 2 - Q * gain + EPSILON / 2) * variance * dt;
    variance = (1 - (A + gain) * dt) ** 2 * variance + (1 - 1 / banks) * dt;
  }
  return { gains, expected: total + (c * variance) / 2 };
}

/** The exact feedback on the same paths is a control variate: its cost is known, and nearly all noise is shared. */
async function played(c: number, banks: number, options: RunOptions): Promise<[Equilibrium, Estimate]> {
  const { gains, expected } = exactPlay(c, banks);
  const fine = { ...options, paths: FINE_PATHS };
  const withGains = (process: ControlledProcess): ControlledProcess => ({
    ...process,
    parameters: { ...process.parameters, gains },
  });
  let found: Equilibrium, learned: Valuation, exact: Valuation;
  if (banks === BANKS) {
    found = await solveGame(amongBanks(c), { ...options, ...PLAY, rival: 'rival' });
    const alike = (process: ControlledProcess): Promise<Valuation> =>
      evaluatePolicy(process, formulaPolicy(process, { u: 0 }), fine);
    learned = await alike({ ...allAlike(c, 'rival(gaps)'), policies: { rival: found.policy } });
    exact = await alike(withGains(allAlike(c, 'gains[k] * gaps')));
  } else {
    found = await solveGame(inCrowd(c), { ...options, ...PLAY, means: { m: 'x' } });
    const level = withGains({ ...inCrowd(c), steps: FINE_STEPS, state: { x: 0 }, define: { y: '-x' } });
    learned = await evaluatePolicy(level, found.policy, fine);
    exact = await evaluatePolicy(level, formulaPolicy(level, { u: 'gains[k] * y' }), fine);
  }
  const excess = advantageOf(shared, exact, learned);
  return [found, { ...excess, value: expected + excess.value }];
}

/** The relative root mean square error. Gaps have a deviation of about 0.37. */
function controlErrorOf(policy: Policy, c: number, banks: number): number {
  let [missed, size] = [0, 0];
  for (const t of linspace(0, 0.98, 50)) {
    for (const y of linspace(-0.6, 0.6, 7)) {
      const own = -y / (1 - 1 / banks);
      const x = banks === BANKS ? Array<number>(BANKS).fill(0).with(0, own) : own;
      const exact = gainAt(t, c, banks) * y;
      missed += ((policy.decide(t, { x }).u as number) - exact) ** 2;
      size += exact ** 2;
    }
  }
  return Math.sqrt(missed / size);
}

const systemicRisk = (c: number, banks: number): Case => ({
  summary: `A game of ${banks === BANKS ? 'ten' : 'infinitely many'} banks by fictitious play`,
  sizes: {},
  prepare: (_, options) =>
    trial(
      () => played(c, banks, options),
      ([{ policy, gains, runtime }, { value, standardError }]) => {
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
