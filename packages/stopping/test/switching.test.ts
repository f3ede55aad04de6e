import { loadPolicy, solveSwitching as solveOnAnyThreads } from '@kolmo/stopping';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { expectBetween, QUICK } from './options.js';
import { brownian, evenTimes, latticeValue, reverting } from './lattice.js';

vi.setConfig({ testTimeout: 120_000 });

const solveSwitching = (control) => solveOnAnyThreads(control, { threads: 1 });

const PERIODS = 20;
const SETTING = {
  model: { type: 'ornstein-uhlenbeck', start: 0, kappa: 3, theta: 0, volatility: 1 },
  market: { rate: 0.05 },
  horizon: 1,
  times: PERIODS,
} as const;
const FACTOR = { start: 0, law: reverting(3, 0, 1), range: [-3, 3] as [number, number], rate: 0.05 };

describe('storage', () => {
  const STORE = {
    type: 'storage',
    ...SETTING,
    curves: { F: { until: ['6M', 1], values: [3, 4] } },
    price: 'F * exp(S)',
    capacity: 8,
    inventory: 2,
    injection: [
      { from: 0, rate: 2 },
      { from: 5, rate: 1 },
    ],
    withdrawal: 3,
    injectionCost: '0.02 * price',
    withdrawalCost: 0.1,
    terminal: '-10 * max(2 - inventory, 0)',
  } as const;

  test('with a forward curve, ratchets, costs and a penalty agrees with a lattice', async () => {
    const known = latticeValue({
      ...FACTOR,
      times: evenTimes(1, PERIODS),
      regimes: 9,
      regime: 2,
      terminal: (_, held) => -10 * Math.max(2 - held, 0),
      moves(date, x, held) {
        const price = (date < PERIODS / 2 ? 3 : 4) * Math.exp(x);
        return [-3, -2, -1, 0, 1, ...(held < 5 ? [2] : [])]
          .filter((amount) => held + amount >= 0 && held + amount <= 8)
          .map((amount) => ({
            regime: held + amount,
            reward: -amount * (amount > 0 ? 1.02 * price : price - 0.1),
          }));
      },
    });
    const solution = await solveSwitching({ ...STORE, method: QUICK });
    expectBetween(solution, known);

    const policy = await loadPolicy(solution.policy.toBytes());
    const answer = policy.decide({ time: 0.75, state: { S: 1 }, regime: { inventory: 7 } });
    expect(answer).toMatchObject({ action: 'withdraw', next: { inventory: 4 } });
    expect(answer.reward).toBeCloseTo(3 * (4 * Math.E - 0.1), 10);
  });

  test('between levels it is worth what it is on them, and keeps to its rates from any inventory', async () => {
    const terms = { ...STORE, capacity: 23, inventory: 3, injection: 4, withdrawal: 7, method: QUICK };
    const [whole, graded] = [await solveSwitching(terms), await solveSwitching({ ...terms, levels: 20 })];
    expect(whole.notes).toEqual([]);
    expect(graded.notes[0]).toMatch(/not whole steps of the 20/);
    expect(graded).not.toHaveProperty('upper');
    expect(graded.value).toBeLessThan(whole.upper! + 4 * whole.upperError!);
    expect(graded.value / whole.value).toBeGreaterThan(0.985);

    const policy = await loadPolicy(graded.policy.toBytes());
    const within = (min: number, max: number) => fc.double({ min, max, noNaN: true });
    const property = fc.property(within(0, 23), within(-1, 1), (inventory, S) => {
      const { next, reward } = policy.decide({ time: 0.75, state: { S }, regime: { inventory } });
      const held = next!.inventory as number;
      expect(held).toBeGreaterThanOrEqual(Math.max(inventory - 7 - 1e-9, 0));
      expect(held).toBeLessThanOrEqual(Math.min(inventory + 4 + 1e-9, 23));
      const price = 4 * Math.exp(S);
      expect(reward).toBeCloseTo((inventory - held) * (held > inventory ? 1.02 * price : price - 0.1), 9);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('can end on the inventory that the terms name, though the rates skip it', async () => {
    const terms = {
      capacity: 20,
      inventory: 0,
      injection: 10,
      withdrawal: 10,
      injectionCost: 0,
      parameters: { owed: 5 },
    };
    const still = {
      ...STORE,
      ...terms,
      price: 1,
      market: { rate: 0 },
      terminal: 'inventory < owed ? -100 : 0',
      method: QUICK,
    };
    expect((await solveSwitching(still)).value).toBeCloseTo(-5, 9);
  });

  test.each([
    [{ inventory: 9 }, /inventory must be at most the capacity/],
    [{ curves: { F: { until: [0.5], values: [3] } } }, /curves.F.until must rise, and reach the horizon/],
    [{ parameters: { price: 1 } }, /must not use the name price/],
    [{ model: { type: 'black-scholes', volatility: 0.2 } }, /market.spot/],
    [{ horizon: '2030-01-01' }, /^horizon/],
    [{ times: [0.5, 2] }, /times\[1\] must not be after/],
    [{ price: 'G * exp(S)' }, /price.*Unknown name "G"/],
  ])('refuses %j', (terms, message) =>
    expect(solveSwitching({ ...STORE, ...terms })).rejects.toThrow(message),
  );
});

describe('switching', () => {
  const PLANT = {
    type: 'switching',
    ...SETTING,
    start: 'off',
    regimes: {
      off: { profit: 0, switchTo: { half: 0.2, full: null } },
      half: { profit: '10 * exp(S) - 9', switchTo: { full: '0.05 * exp(S)' }, minimumPeriods: 3 },
      full: { profit: '20 * exp(S) - 22', switchTo: { off: 0.1 }, terminal: -0.1 },
    },
  } as const;

  test('with a least stay and a switch that is ruled out agrees with a lattice', async () => {
    // Regimes: off, full, and half in its first, second and later periods.
    const known = latticeValue({
      ...FACTOR,
      times: evenTimes(1, PERIODS, 0),
      regimes: 5,
      regime: 0,
      moves(date, x, regime) {
        if (date === PERIODS) return [{ regime, reward: regime === 1 ? -0.1 : 0 }];
        const [half, full] = [(10 * Math.exp(x) - 9) / PERIODS, (20 * Math.exp(x) - 22) / PERIODS];
        const choices = [
          [
            [0, 0],
            [2, half - 0.2],
          ],
          [
            [1, full],
            [0, -0.1],
            [2, half],
          ],
          [[3, half]],
          [[4, half]],
          [
            [4, half],
            [0, 0],
            [1, full - 0.05 * Math.exp(x)],
          ],
        ];
        return choices[regime].map(([to, reward]) => ({ regime: to, reward }));
      },
    });
    const solution = await solveSwitching({ ...PLANT, method: QUICK });
    expectBetween(solution, known);
    expect(solution.policy.decide({ time: 0.5, state: { S: 0.8 }, regime: { regime: 'off' } })).toMatchObject(
      {
        action: 'switch to half',
        next: { regime: 'half', locked: 2 },
      },
    );
  });

  test.each([
    [{ start: 'of' }, /start must name one of off, half, full, got "of"/],
    [
      { regimes: { off: { profit: 0, switchTo: { on: 1 } }, up: { profit: 1 } } },
      /regimes.off.switchTo must name one of up/,
    ],
  ])('refuses %j', (terms, message) =>
    expect(solveSwitching({ ...PLANT, ...terms })).rejects.toThrow(message),
  );
});

describe('impulse control', () => {
  const method = { trainingPaths: 4096, paths: 16_384 };
  const FOREST = {
    type: 'impulse',
    model: { state: { x: 2.5 }, diffusion: { x: 1 } },
    market: { rate: 0.5 },
    horizon: 2,
    times: PERIODS,
    impulses: { harvest: { moveTo: { x: 0 }, reward: 'x - 1' } },
    terminal: 'max(x - 1, 0)',
    method,
  };

  function expectNear({ value, standardError }, known: number) {
    expect(value - 4 * standardError).toBeLessThan(known);
    expect(value + 4 * standardError).toBeGreaterThan(known - 0.003 * Math.abs(known));
  }

  test.each([1.2, 2.5])('a forest of height %d is cut today only if that is right', async (start) => {
    const known = latticeValue({
      start,
      law: brownian(0, 1),
      range: [-7, 7],
      times: evenTimes(2, PERIODS, 0),
      rate: 0.5,
      regimes: 1,
      regime: 0,
      moves: (_, x) => [
        { regime: 0, reward: 0 },
        { regime: 0, reward: x - 1, x: 0 },
      ],
    });
    const solution = await solveSwitching({ ...FOREST, model: { ...FOREST.model, state: { x: start } } });
    expectNear(solution, known);
    const policy = await loadPolicy(solution.policy.toBytes());
    expect(policy.decide({ time: 0, state: { x: start } })).toMatchObject(
      start > 2 ? { action: 'harvest', moved: { x: 0 } } : { action: 'wait', moved: { x: start } },
    );
  });

  test('orders keep a stock far from where it would drift', async () => {
    const running = (x: number) => -Math.max(x, -10 * x) * 0.25;
    const known = latticeValue(
      {
        start: 3,
        law: brownian(-2, 0.5),
        range: [-4, 8],
        times: evenTimes(5, PERIODS, 0),
        rate: 0.1,
        regimes: 1,
        regime: 0,
        moves: (date, x) =>
          [0, 2, 3].map((size) => ({
            regime: 0,
            x: x + size,
            reward: date < PERIODS ? running(x + size) - (size && 2) : 0,
          })),
      },
      601,
    );
    const solution = await solveSwitching({
      type: 'impulse',
      model: { state: { x: 3 }, drift: { x: -2 }, diffusion: { x: 0.5 } },
      market: { rate: 0.1 },
      horizon: 5,
      times: PERIODS,
      profit: '-max(x, -10 * x)',
      impulses: { order: { sizes: [2, 3], moveTo: { x: 'x + size' }, reward: -2 } },
      method,
    });
    expectNear(solution, known);
  });

  test.each([
    [{ cut: { moveTo: { y: 0 }, reward: 1 } }, /impulses.cut.moveTo.y must name one of the model's states/],
    [{ cut: { moveTo: { x: [1, 2] }, reward: 1 } }, /impulses.cut.moveTo.x/],
    [{}, /impulses must give from 1 to 32 choices/],
  ])('refuses %j', (impulses, message) =>
    expect(solveSwitching({ ...FOREST, impulses })).rejects.toThrow(message),
  );
});
