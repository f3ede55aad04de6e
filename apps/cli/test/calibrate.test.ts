import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { learnPricer } from '@kolmo/calibration/learned-pricer';
import { chebyshev } from '@kolmo/surrogates';
import { describe, expect, test } from 'vitest';
import { example, folder, json, kolmo } from './kolmo.js';

const SWAPTIONS = example('swaptions.csv');
const read = (name) => readFileSync(join(folder, name), 'utf8');

describe('kolmo calibrate', { timeout: 120_000 }, () => {
  test('fits each day of a history, and saves and plots the parameters', async () => {
    const files = ['--out', 'days.csv', '--report', 'days.html'];
    const fit = await json(
      'calibrate',
      SWAPTIONS,
      '--model',
      'hull-white',
      '--rate',
      '3%',
      '--bound',
      'a=0.2:1',
      ...files,
    );
    expect(fit).toMatchObject({ date: '2027-01-08', parameters: { a: 0.2 }, history: { failures: [] } });
    expect(fit.history.days).toHaveLength(5);
    expect(read('days.csv')).toMatch(/^date,a,sigma,rmseVol.*\n2027-01-04,0\.2,/);
    expect(read('days.html')).toMatch(/Parameters through time[^]*Where Hull-White misses/);
  });

  test('searches on the surrogate that comes with it, and on a saved one', async () => {
    const chain = example('chain.csv');
    const rough = await json('calibrate', chain, '--surrogate', '--variance-times', '0.25,2', '--no-check');
    expect(rough).toMatchObject({
      converged: true,
      model: { type: 'rough-bergomi', forwardVariance: { times: [0.25, 2] } },
    });
    expect(rough.rmseVol).toBeLessThan(0.02);
    const byDefault = await kolmo(['calibrate', chain, '--surrogate', '--no-check']);
    expect(byDefault.stdout).toMatch(/variance4 .* up to 2.02 years/);

    const bounds = { alpha: [0.1, 0.3], rho: [-0.9, 0], nu: [0.3, 2] };
    const learned = await learnPricer({ model: 'sabr', bounds, learner: chebyshev({ nodes: 3 }) });
    await learned.surrogate.save(join(folder, 'sabr.kolmo'));
    const { stdout } = await kolmo(['calibrate', chain, '--surrogate', 'sabr.kolmo']);
    expect(stdout).toMatch(/Outside the pricer.s domain[^]*SABR calibration[^]*Pricer error/);
    const wrong = await kolmo(['calibrate', chain, '--surrogate', 'sabr.kolmo', '--model', 'heston']);
    expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('the surrogate learned "sabr"') });
  });

  test('fits the days of option quotes that it can, and lists the others', async () => {
    const rows = [
      ['2027-01-04', 30, 0.2],
      ['2027-01-05', 3, 0.5],
      ['2027-01-06', 28, 0.3],
    ].flatMap(([date, days, level]) =>
      [90, 100, 110].map((strike) => [date, days, strike, 100, level].join()),
    );
    writeFileSync(join(folder, 'panel.csv'), ['date,days,strike,forward,iv', ...rows].join('\n'));
    const { code, stdout } = await kolmo([
      'calibrate',
      'panel.csv',
      '--model',
      'sabr',
      '--fix',
      'nu=0',
      '--fix',
      'rho=0',
      '--json',
    ]);
    const { days, failures } = JSON.parse(stdout).history;
    expect(days.map(({ parameters }) => parameters.alpha)).toEqual([
      expect.closeTo(0.2, 6),
      expect.closeTo(0.3, 6),
    ]);
    expect([code, failures[0].date]).toEqual([2, '2027-01-05']);
  });

  test.each([
    [[], 'give --model hull-white'],
    [['--model', 'g2'], 'one of --curve and --rate'],
  ])('names what swaptions lack with %j', async (flags, message) => {
    expect(await kolmo(['calibrate', SWAPTIONS, ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
