import { linkSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTable } from '@kolmo/io';
import { writeParquet } from '@kolmo/io/write';
import { describe, expect, test } from 'vitest';
import { example, folder, json, kolmo } from './kolmo.js';

const CHAIN = example('chain.csv');
const JOB = example('jobs/black-scholes-call.json');
const write = (name, text) => writeFileSync(join(folder, name), text);
const read = (name) => readFileSync(join(folder, name), 'utf8');

write('quick.json', '{ "tolerance": 3 }');
write('typo.json', readFileSync(JOB, 'utf8').replace('strike', 'strik'));
write('mine.csv', readFileSync(CHAIN));
symlinkSync('mine.csv', join(folder, 'soft.csv'));
linkSync(join(folder, 'mine.csv'), join(folder, 'hard.csv'));

describe('kolmo', { timeout: 120_000 }, () => {
  test('learns without replacing an earlier model, and predicts from what it saved', async () => {
    write('chain.kolmo', 'earlier');
    const learned = await json(
      'learn',
      CHAIN,
      '--product',
      'quick.json',
      '--report',
      'out.html',
      '--device',
      'wasm',
    );
    expect(learned).toMatchObject({
      calibration: { converged: true, parameters: { v0: expect.closeTo(0.04, 2) } },
      runtime: { device: 'wasm' },
      files: { model: 'chain-2.kolmo', report: 'out.html' },
    });
    expect(learned.validation.rmse).toBeLessThan(learned.validation.maxError);
    expect(learned.validation.maxError).toBeLessThan(3);
    expect(learned.speedup).toBeGreaterThan(1);
    expect(read('chain.kolmo')).toBe('earlier');
    expect(read('out.html')).toContain('Where Heston misses');

    const { spot, volatility, maturity, price } = learned.today;
    write('points.csv', `Spot,Maturity,Volatility\n${spot},${maturity},${volatility}\n1300,1,0.2\n`);
    const predicted = await json('surrogate', 'predict', 'chain-2.kolmo', 'points.csv');
    expect(predicted).toMatchObject({ values: [price, null], failures: [{ line: 3 }] });
    write('book.csv', `Id;Value;Spot;Maturity;Volatility\n007;1;1000;1;0,2\n008;2;1300;1;0,2\n`);
    const { values } = await json('surrogate', 'predict', 'chain-2.kolmo', 'book.csv', '--out', 'valued.csv');
    expect(read('valued.csv').split('\n')).toEqual([
      'Id,input Value,Spot,Maturity,Volatility,value,reason',
      `007,1,1000,1,"0,2",${values[0]},`,
      expect.stringMatching(/^008,2,1300,1,"0,2",,"spot 1300 is outside/),
      '',
    ]);
    write(
      'points.parquet',
      await writeParquet({ spot: [spot], volatility: [volatility], maturity: [maturity] }),
    );
    expect((await json('surrogate', 'predict', 'chain-2.kolmo', 'points.parquet')).values).toEqual([price]);
    const { stdout } = await kolmo(['surrogate', 'predict', 'chain-2.kolmo', example('scenarios.csv')]);
    expect(stdout).toMatch(/Line +volatility +maturity +spot +Value\n +2 +0.2 +1 +1000 +5\d\.\d/);
  });

  test('prices in a table with units', async () => {
    const { code, stdout, stderr } = await kolmo(['price', JOB]);
    expect([code, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/Price +10\.45058357/);
    expect(stdout).toMatch(/vega +37\.52403 +per 1\.00 of volatility/);
  });

  test('simulates with the seed and device of its flags', async () => {
    write(
      'simulated.json',
      readFileSync(JOB, 'utf8').replace('{', '{"method": {"type": "monte-carlo", "paths": 2000},'),
    );
    const result = await json('--seed', '7', 'price', 'simulated.json', '--device', 'js', '--threads', '1');
    expect(result).toMatchObject({ seed: 7, runtime: { device: 'js' } });
    expect(Math.abs(result.price - 10.450583572)).toBeLessThan(4 * result.standardError);
    expect(Object.keys(result.greekErrors)).toEqual(
      expect.arrayContaining(['delta', 'gamma', 'theta', 'parameters']),
    );
  });

  test('inverts prices with what its flags add to the file', async () => {
    write(
      'calls.csv',
      'Expiry,Strike,Price\n2026-01-15,100,10.450583572185565\n2026-01-15,90,\u009b2J\n2026-01-15,110,6\n',
    );
    const flags = '--spot 100 --rate 5% --dividend-yield 0 --date 2025-01-15 --right call'.split(' ');
    const outputs = ['--out', 'vols.csv', '--plots', 'new/plots'];
    const { quotes, files } = await json('implied-vol', 'calls.csv', ...flags, ...outputs);
    const written = readTable(read('vols.csv'));
    expect(written.column('volatility').cells).toEqual(quotes.map(({ volatility = '' }) => `${volatility}`));
    expect(written.column('kind').cells).toEqual(['', 'unreadable', '']);
    expect(files.plots[0]).toMatch(/^new.plots.1-[a-z-]+\.svg$/);
    for (const path of files.plots) expect(read(path)).toMatch(/^<svg xmlns=[^]*<\/svg>$/);
    expect(quotes).toMatchObject([
      { line: 2, volatility: expect.closeTo(0.2, 10) },
      { line: 3, reason: expect.any(String) },
      { line: 4 },
    ]);
    const { stdout } = await kolmo(['implied-vol', 'calls.csv', ...flags]);
    expect(stdout).toContain('20.00');
    expect(stdout).not.toContain('\u009b');
  });

  test('calibrates', async () => {
    const fit = await json('calibrate', CHAIN, '--model', 'heston');
    expect(Object.keys(fit.parameters)).toEqual(['v0', 'kappa', 'theta', 'volOfVol', 'rho']);
    expect(fit).toMatchObject({ converged: true, rmseVol: expect.closeTo(0.002, 3) });
    expect(fit.quotesUsed + fit.rejected.length).toBe(2 * (read('mine.csv').trim().split('\n').length - 3));
  });

  test.concurrent.for([
    [[], 'Name a command'],
    [['prise', JOB], 'Did you mean price?'],
    [['price'], "missing required argument 'job'"],
    [['price', JOB, '--sed', '1'], 'Did you mean --seed?'],
    [['price', JOB, '--threads', '0'], 'whole number from 1'],
    [['price', JOB, '--device', 'gpu'], 'auto, js, wasm, native, cuda'],
    [['price', JOB, '--report'], 'must be a file name'],
    [['price', 'absent.json'], 'Cannot read absent.json'],
    [['price', 'typo.json'], 'typo.json, line 4, column 53: product.strik'],
    [['calibrate', CHAIN, '--spot', '1,000'], 'decimal point'],
    [['calibrate', CHAIN, '--model', 'hesten'], 'Did you mean "heston"?'],
    [['surrogate', 'predict', CHAIN, CHAIN], 'chain.csv'],
    [['learn', 'mine.csv', '--out', './mine.csv'], 'overwrite the input mine.csv'],
    [['learn', 'mine.csv', '--report', 'soft.csv'], 'overwrite the input mine.csv'],
    [['calibrate', CHAIN, '--curve', 'hard.csv', '--report', 'mine.csv'], 'overwrite the input hard.csv'],
    [['learn', CHAIN, '--out', 'same', '--report', './same'], 'the file of --out'],
    [['learn', CHAIN, '--out', 'absent/model.kolmo'], 'there is no folder absent'],
    [['learn', CHAIN, '--report', '.'], 'it is a folder'],
  ])('exits with 2 on bad input %#: %j', async ([args, cause], context) => {
    const { code, stdout, stderr } = await kolmo([...args, '--json']);
    context.expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
    context.expect(JSON.parse(stdout).error.message).toContain(cause);
  });

  test('names a device that is missing', async () => {
    const { code, stdout, stderr } = await kolmo(['price', JOB, '--device', 'native'], {
      CC: join(folder, 'no-cc'),
    });
    expect([code, stdout]).toEqual([2, '']);
    expect(stderr).toContain('compiler');
  });

  test('has left its inputs alone, and no scraps', () => {
    expect(read('mine.csv')).toBe(readFileSync(CHAIN, 'utf8'));
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(
      (entry) => !entry.isDirectory(),
    );
    expect(files.filter(({ name }) => !/\.(csv|parquet|json|kolmo|html|svg)$/.test(name))).toEqual([]);
  });
});
