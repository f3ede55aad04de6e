import { seededIntegers, shuffled } from '@kolmo/math/seeded';
import {
  backtest,
  deflatedSharpe,
  dependence,
  forwardReturns,
  informationCoefficient,
  positions,
  studySignal,
} from '@kolmo/signals';
import { expect, test } from 'vitest';
import { autoregressive, ceiling, normals, seeds, shareOf } from './samples.js';

const [DAY, HOUR] = [86_400_000, 3_600_000];
const closeTo = (values) => values.map((value) => expect.closeTo(value, 12));

function pricesFrom(returns) {
  let price = 100;
  return Float64Array.of(100, ...returns.slice(0, -1).map((value) => (price *= 1 + value)));
}

/** Each session has one score an hour before its close, which moves the return `lead` sessions on. */
function market({ assets = 3, sessions = 400, impact = 0.002, lead = 0, seed = 1 }) {
  const closes = Array.from({ length: sessions }, (_, t) => t * DAY);
  const events = seeds(assets).map((k) => ({
    times: closes.map((close) => close - HOUR),
    values: normals(sessions, 100 * seed + k),
  }));
  const prices = events.map(({ values }, k) =>
    pricesFrom(
      normals(sessions, 100 * seed + 50 + k).map(
        (noise, t) => 0.01 * noise + impact * (values[t - lead] ?? 0),
      ),
    ),
  );
  return { closes, events, prices };
}

test('the deflated Sharpe ratio of the example in Bailey and López de Prado (2014)', () => {
  const record = {
    sharpe: 2.5 / Math.sqrt(250),
    periods: 1250,
    skewness: -3,
    kurtosis: 10,
    trialVariance: 0.5 / 250,
  };
  expect(deflatedSharpe({ ...record, trials: 100 })).toBeCloseTo(0.9004, 4);
  expect(deflatedSharpe({ ...record, trials: 46 })).toBeCloseTo(0.9505, 4);
});

test('a backtest by hand: costs on drifted weights, and drawdown', () => {
  const result = backtest([[0.5, 0.5, -1, 0]], [[100, 120, 90, 99]], { costBps: 100 });
  const traded = [0.5, 0.6 / 1.095 - 0.5];
  const second = -0.125 - 0.01 * traded[1];
  traded.push(1 + 0.375 / (1 + second));
  const third = -0.1 - 0.01 * traded[2];
  expect([...result.returns]).toEqual(closeTo([0.095, second, third]));
  expect(result.turnover).toBeCloseTo((traded[0] + traded[1] + traded[2]) / 3, 12);
  expect(result.maxDrawdown).toBeCloseTo(1 - (1 + second) * (1 + third), 12);
});

test('a holding keeps the move across a missing price, and ruin ends the trading', () => {
  expect([...backtest([[1, 0, 0, 0]], [[100, NaN, 50, 60]], { costBps: 0 }).equity]).toEqual([
    1, 1, 0.5, 0.5,
  ]);
  expect([...backtest([[-1, -1, -1, -1]], [[1, 3, 1, 2]], { costBps: 0 }).equity]).toEqual([1, -1, -1, -1]);
});

test('positions', () => {
  expect(positions([[3], [1], [2], [NaN]], { neutral: true }).map(([weight]) => weight)).toEqual(
    closeTo([0.5, -0.5, 0, 0]),
  );
  expect([...positions([[4, -0.5, 0]], { horizon: 2 })[0]]).toEqual([0.5, 0.25, -0.25]);
});

test("one asset's information coefficient is Spearman's correlation", () => {
  const [signal, returns] = [normals(50, 1), normals(50, 2)];
  expect(informationCoefficient([signal], [returns]).value).toBeCloseTo(
    dependence(signal, returns, { measure: 'spearman' }).value,
    12,
  );
});

test('its p-value keeps its level for a slow signal and overlapping returns', () => {
  const found = seeds(300).map((seed) => {
    const returns = forwardReturns(pricesFrom(normals(400, seed).map((noise) => 0.01 * noise)), 10);
    return informationCoefficient([autoregressive(400, 0.95, 1000 + seed)], [returns], { horizon: 10 });
  });
  expect(shareOf(found, ({ pValue }) => pValue <= 0.05)).toBeLessThan(ceiling(0.05, 300));
});

test.each([
  { impact: 0.003, assets: 3 },
  { impact: -0.003, assets: 3 },
  { impact: 0.002, assets: 12 },
])('a planted signal is found: %j', async (planted) => {
  const study = await studySignal(market(planted), { costBps: 1 });
  expect(study.isFound).toBe(true);
  expect(study.settings.neutral).toBe(planted.assets > 9);
  expect(study.folds.at(-1)).toMatchObject({ direction: Math.sign(planted.impact), halfLifeDays: 1 });
  expect(study.backtest.deflatedSharpe).toBeGreaterThan(0.99);
});

test('shuffled scores are found no more often than chance', async () => {
  const studies = seeds(100).map((seed) => {
    const data = market({ sessions: 300, assets: 2, seed });
    const order = shuffled(300, seededIntegers(seed));
    return studySignal({
      ...data,
      events: data.events.map(({ times, values }) => ({
        times,
        values: values.map((_, t) => values[order[t]]),
      })),
    });
  });
  expect(shareOf(await Promise.all(studies), ({ isFound }) => isFound)).toBeLessThan(ceiling(0.05, 100));
});

test('scores that only report the last move, or come inside the latency, are not found', async () => {
  const found = await Promise.all(
    seeds(50).map((seed) => studySignal(market({ sessions: 300, assets: 2, impact: 0.01, lead: -1, seed }))),
  );
  expect(shareOf(found, ({ isFound }) => isFound)).toBeLessThan(ceiling(0.05, 50));
  const [early, late] = await Promise.all(
    [59, 60].map((latencyMinutes) => studySignal(market({ impact: 0.01 }), { latencyMinutes })),
  );
  expect(early.information.value).toBeGreaterThan(0.4);
  expect(Math.abs(late.information.value)).toBeLessThan(4 * late.information.standardError);
});

test('too little overlap is refused', async () => {
  await expect(studySignal(market({ sessions: 100 }))).rejects.toThrow('overlap for 100 sessions');
});
