import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { calibrate, calibrateHistory } from '@kolmo/calibration';
import { readCurves, readSwaptions } from '@kolmo/market/swaptions';
import { beforeAll, describe, expect, test } from 'vitest';

const folder = process.env.KOLMO_MARKET_DATA;
const text = (name) => readFileSync(join(folder, name), 'utf8');

function daysOf(volatilities, curves, conventions, quoting) {
  const curveOn = readCurves(text(curves));
  return readSwaptions(text(volatilities), { quoting }).days.map((quotes) => ({
    date: quotes.date,
    quotes,
    market: { rate: { ...curveOn(quotes.date).curve, interpolation: 'monotone-cubic' } },
    conventions,
  }));
}

describe.skipIf(!folder)('real swaptions', { timeout: 120_000 }, () => {
  const GBP = 'gbp_swaptions_hernandez';
  let days;
  beforeAll(() => {
    days = daysOf(
      `${GBP}/swaption_gbp_20130101_20150701.csv`,
      `${GBP}/libor_6m_gbp_20130101_20150701.csv`,
      {
        every: '6M',
      },
      'lognormal',
    );
  }, 120_000);

  test('Hull-White fits all 652 days of GBP, as QuantLib 1.29 does', async () => {
    const history = await calibrateHistory({ model: 'hull-white', days });
    expect(history.filter(({ fit }) => fit?.converged && fit.quotesUsed === 156)).toHaveLength(652);
    for (const line of text(`${GBP}/quantlib_1.29_hw_reference.csv`).trim().split('\n').slice(1)) {
      const [date, a, sigma, , error] = line.split(',');
      const { parameters, meanErrorVol } = history.find((day) => day.date === date).fit;
      expect(Math.abs(parameters.a - Number(a)), date).toBeLessThan(2e-4);
      expect(Math.abs(parameters.sigma / Number(sigma) - 1), date).toBeLessThan(2e-3);
      expect(Math.abs(meanErrorVol - Number(error)), date).toBeLessThan(6e-5);
    }
  });

  test("G2++ leaves the trap of 1 July 2015, and beats QuantLib's best of 0.88501", async () => {
    const { date: _, ...day } = days.at(-1);
    const start = { a: 0.1, sigma: 0.01, b: 0.1, eta: 0.01, rho: -0.75 };
    const local = await calibrate({ model: 'g2', ...day, start, optimiser: 'levenberg-marquardt' });
    expect(Math.sqrt(local.sumOfSquares)).toBeGreaterThan(0.9);
    expect(Math.sqrt((await calibrate({ model: 'g2', ...day, start })).sumOfSquares)).toBeLessThan(0.871);
  });

  test('G2++ fits eleven days of normal USD volatilities', async () => {
    const usd = daysOf(
      'usd_swaptions_2019-07/vols_11_days.csv',
      'usd_swaptions_2019-07/curves_11_days.csv',
      undefined,
      'normal',
    );
    const history = await calibrateHistory({ model: 'g2', days: usd });
    expect(history.filter(({ fit }) => fit?.converged && fit.rmseVol < 1e-3)).toHaveLength(11);
  });
});
