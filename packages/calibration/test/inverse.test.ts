import { calibrate, calibrationProblem } from '@kolmo/calibration';
import { loadInverse, rollInverse, trainInverse } from '@kolmo/calibration/learned';
import { beforeAll, describe, expect, test } from 'vitest';

const TERMS = [1, 2, 5, 10].flatMap((expiry) => [1, 5, 10].map((tenor) => ({ expiry, tenor })));
const gridOf = (volatilityAt) => ({
  quoting: { type: 'bachelier' },
  swaptions: TERMS.map((terms, i) => ({ ...terms, volatility: volatilityAt(i) })),
});
const dateOf = (k) => new Date(Date.UTC(2027, 0, 1 + 3 * k)).toISOString().slice(0, 10);

/** Hull-White with drifting parameters and rates, and errors of 2% that no parameters remove. */
async function dayOf(k) {
  const market = { rate: 0.03 + 0.004 * Math.sin(k / 3) };
  const problem = await calibrationProblem({ model: 'hull-white', quotes: gridOf(() => 0.01), market });
  const exact = await problem.modelVolatilities({
    a: 0.06 + 0.02 * Math.sin(k),
    sigma: 0.01 + 0.001 * Math.cos(k / 2),
  });
  return { date: dateOf(k), market, quotes: gridOf((i) => exact[i] * (1 + 0.02 * Math.sin(i * i + k * i))) };
}

const scaled = (day, factor) => ({
  ...day,
  quotes: gridOf((i) => factor * day.quotes.swaptions[i].volatility),
});
const fitOf = ({ quotes, market }) => calibrate({ model: 'hull-white', quotes, market });
const SMALL = { model: 'hull-white', samples: 400, steps: 600, hidden: [16], threads: 1 };

describe('the learned inverse', { timeout: 120_000 }, () => {
  let days, inverse;
  beforeAll(async () => {
    days = await Promise.all(Array.from({ length: 40 }, (_, k) => dayOf(k)));
    inverse = await trainInverse({ ...SMALL, days, until: dateOf(29) });
  }, 120_000);

  async function expectClose(trained) {
    for (const day of days.slice(30)) {
      const [{ parameters, outOfRange }, wanted] = [await trained.guess(day), (await fitOf(day)).parameters];
      // The days differ by up to 0.04 in a and 20% in sigma.
      expect(Math.abs(parameters.a - wanted.a)).toBeLessThan(0.002);
      expect(Math.abs(parameters.sigma / wanted.sigma - 1)).toBeLessThan(0.01);
      expect(outOfRange).toBe(false);
    }
  }

  test("alone, comes close to the optimiser's fit of later days", async () => {
    expect(inverse.training).toMatchObject({ from: dateOf(0), to: dateOf(29), days: 30 });
    await expectClose(inverse);
  });

  test('does so from the draws of an autoencoder too', async () => {
    await expectClose(await trainInverse({ ...SMALL, days: days.slice(0, 30), generator: 'autoencoder' }));
  });

  test('is polished to that fit by default, and otherwise repriced', async () => {
    const day = days[35];
    const [fit, raw, wanted] = [
      await inverse.calibrate(day),
      await inverse.calibrate({ ...day, polish: false }),
      await fitOf(day),
    ];
    expect(fit.parameters.a).toBeCloseTo(wanted.parameters.a, 6);
    expect(fit.inverse.search).toBe('polish');
    expect(raw).toMatchObject({ parameters: fit.inverse.parameters, converged: false });
    expect(raw.meanErrorVol).toBeCloseTo(fit.inverse.meanErrorVol, 12);
    expect(raw.sumOfSquares).toBeGreaterThan(fit.sumOfSquares);
  });

  test('says when the market has left its range, and still gives the right fit', async () => {
    for (const day of [scaled(days[35], 4), { ...days[35], market: { rate: 0.12 } }]) {
      const fit = await inverse.calibrate(day);
      expect(fit.inverse).toMatchObject({ outOfRange: true, search: 'full' });
      expect(fit.notes[0]).toMatch(/training range/);
      expect(fit.sumOfSquares).toBeCloseTo((await fitOf(day)).sumOfSquares, 8);
    }
  });

  test('notices a bad answer inside its range', async () => {
    const weights = TERMS.map(({ expiry }) => +(expiry === 1));
    const day = days[35];
    const quotes = gridOf((i) => day.quotes.swaptions[i].volatility * (weights[i] ? 1.04 : 1));
    const fit = await inverse.calibrate({ ...day, quotes, weights: weights.map((weight) => weight + 1e-6) });
    expect(fit.inverse).toMatchObject({ outOfRange: false, search: 'full' });
    expect(fit.notes[0]).toMatch(/answer was poor/);
  });

  test('takes quotes in any order, and with one missing', async () => {
    const day = days[35];
    const guessOn = async (swaptions) =>
      (await inverse.guess({ ...day, quotes: { ...day.quotes, swaptions } })).parameters;
    const { swaptions } = day.quotes;
    const whole = await guessOn(swaptions);
    expect(await guessOn(swaptions.toReversed())).toEqual(whole);
    expect(Math.abs((await guessOn(swaptions.toSpliced(4, 1))).sigma / whole.sigma - 1)).toBeLessThan(0.02);
  });

  test('is the same after saving, and refuses another model or a damaged file', async () => {
    const bytes = inverse.toBytes();
    const loaded = await loadInverse(bytes);
    expect(await loaded.guess(days[35])).toEqual(await inverse.guess(days[35]));
    expect(loaded.toBytes()).toEqual(bytes);
    await expect(loadInverse(bytes, { model: 'g2' })).rejects.toThrow(/inverse of hull-white, not of g2/);
    await expect(loadInverse(bytes.with(-1, bytes.at(-1) ^ 1))).rejects.toThrow(/corrupt/);
  });

  test('lets nothing dated after a cut reach that training', async () => {
    const settings = { ...SMALL, samples: 100, steps: 20, until: '2027-01-31', retrain: '1M', window: '45D' };
    const changed = days.map((day) =>
      day.date > '2027-02-28' ? { ...scaled(day, 1.5), market: { rate: 0.05 } } : day,
    );
    const [first, second] = [
      await rollInverse({ ...settings, days }),
      await rollInverse({ ...settings, days: changed }),
    ];
    expect(first.inverses.map(({ training }) => [training.from, training.to])).toEqual([
      ['2027-01-01', '2027-01-31'],
      ['2027-01-16', '2027-02-27'],
      ['2027-02-15', '2027-03-29'],
    ]);
    const bytesOf = ({ inverses }) => inverses.map((each) => each.toBytes());
    expect(bytesOf(second).slice(0, 2)).toEqual(bytesOf(first).slice(0, 2));
    expect(bytesOf(second)[2]).not.toEqual(bytesOf(first)[2]);
    expect(first.days.map(({ date }) => date)).toEqual(days.slice(11).map(({ date }) => date));
    for (const { date, fit } of first.days) expect(fit.inverse.trainedTo < date).toBe(true);
  });

  test("learns a caller's own model of options whose strikes change from day to day", async () => {
    const model = {
      gives: 'volatility',
      parameters: {
        level: { lower: 0.01, upper: 1, scale: 0.05 },
        skew: { lower: -1, upper: 1, scale: 0.1 },
      },
      pricer:
        ({ logStrike }) =>
        ([level, skew]) => ({ values: logStrike.map((k) => level * Math.exp(skew * k)) }),
    };
    const smile = (spot, level, skew) => ({
      market: { spot, rate: 0 },
      quotes: [80, 90, 100, 110, 120].map((strike) => ({
        strike,
        expiry: 1,
        volatility: level * (strike / spot) ** skew,
      })),
    });
    const history = Array.from({ length: 12 }, (_, k) =>
      smile(100 + Math.sin(k), 0.2 + 0.03 * Math.cos(k), -0.4 + 0.1 * Math.sin(2 * k)),
    );
    const bytes = (await trainInverse({ ...SMALL, model, days: history })).toBytes();
    await expect(loadInverse(bytes)).rejects.toThrow(/not built in/);
    const { parameters } = await (await loadInverse(bytes, { model })).guess(smile(100.3, 0.22, -0.35));
    expect(parameters.level).toBeCloseTo(0.22, 2);
    expect(parameters.skew).toBeCloseTo(-0.35, 1.5);
  });

  test.each([
    [() => ({ days: days.toReversed(), until: dateOf(9) }), /oldest first/],
    [() => ({ days, until: '2020-01-01' }), /none to train on/],
    [() => ({ days, until: '1/2/27' }), /until must be a date/],
    [() => ({ days, generator: 'vae' }), /generator/],
    [() => ({ days, fixed: { a: 0.1, sigma: 0.01 } }), /no parameter to learn/],
    [() => ({ days: [{ ...days[0], market: undefined }] }), /no day that can be fitted/],
  ])('refuses bad input %#', async (request, message) => {
    await expect(trainInverse({ ...SMALL, ...request() })).rejects.toThrow(message);
  });
});
