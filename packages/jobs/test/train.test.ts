import { predictJob } from '@kolmo/jobs/predict';
import { describeTraining, trainJob } from '@kolmo/jobs/train';
import { LEARNERS, loadPredictor } from '@kolmo/surrogates';
import { expect, test, vi } from 'vitest';

vi.setConfig({ testTimeout: 60_000 });

const rows = Array.from({ length: 100 }, (_, k) => ({
  k,
  spot: 80 + 4 * (k % 10),
  vol: 10 + 2 * Math.floor(k / 10),
}));
const price = ({ spot, vol }) => spot / 2 + vol;
const file = (header, line) => ({ name: 'prices.csv', contents: [header, ...rows.map(line)].join('\n') });
const clean = file('spot,vol,price', (row) => `${row.spot},${row.vol / 100},${price(row)}`);
const settings = { target: 'price', learner: 'least-squares' };

test.each(Object.keys(LEARNERS).filter((name) => name !== 'auto'))(
  '%s learns a table, and its file predicts another',
  async (learner) => {
    const result = await trainJob(clean, { target: 'Price', learner });
    expect(result).toMatchObject({ learner, inputs: ['spot', 'vol'], split: { training: 80, heldOut: 20 } });
    expect(result.validation.r2).toBeGreaterThan(0.8);
    expect(JSON.stringify(describeTraining(result))).not.toMatch(/undefined|NaN/);
    const model = loadPredictor(result.surrogate.toBytes());
    const { values } = await predictJob(model, { name: 'new.csv', contents: 'vol,spot\n0.2,100\n0.2,200' });
    expect(Math.abs(values[0] - 70)).toBeLessThan(3);
    expect(values[1]).toBeNaN();
  },
);

test('a table as a spreadsheet saves it gives the same fit', async () => {
  const saved = file(
    'My prices\n\n;Ticker;spot;vol (%);price',
    (row) => `${row.k};ACME;${row.spot},0;${row.vol};${price(row)},00`,
  );
  const [a, b] = await Promise.all([clean, saved].map((table) => trainJob(table, settings)));
  expect(b.surrogate.toBytes()).toEqual(a.surrogate.toBytes());
  expect(b.notes.join(' ')).toMatch(/column 1, which labels.*"Ticker", which has no numbers/);
});

test('bad rows, categories and standard errors are reported', async () => {
  const table = file(
    'spot,right,price,std err',
    (row) => `${row.k === 3 ? 'NA' : row.spot},${row.k % 2 ? 'C' : 'P'},${row.vol},0.5`,
  );
  const { inputs, rejected, warnings, validation } = await trainJob(table, settings);
  expect(inputs).toEqual(['spot']);
  expect(rejected).toEqual([{ row: 3, line: 5, reason: expect.stringMatching(/"spot" has "NA"/) }]);
  expect(warnings.join(' ')).toMatch(/"right", which varies.*1 of 100 rows.*explains none/);
  expect(validation.labelNoise.rms).toBe(0.5);
});

test.each([(day) => `2024-03-${day}`, (day) => `${day}.03.2024`, (day) => `202403${day}`])(
  'a dated table is tested on its latest rows %#',
  async (spell) => {
    const table = file(
      'Date,spot,price',
      (row) => `${spell(29 - Math.floor(row.k / 10))},${row.spot},${row.spot + (row.k < 20 ? 7 : 0)}`,
    );
    const { split, validation } = await trainJob(table, settings);
    expect(split).toEqual({ training: 80, heldOut: 20, dates: 'Date' });
    expect(validation.bias).toBeCloseTo(-7, 9);
  },
);

test.each([
  [{ components: 2 }, /needs several targets/],
  [{ learner: 'ridg' }, /no learner "ridg".*ridge/],
  [{ target: undefined }, /--target.*"spot"/],
  [{ inputs: ['spot', 'price'] }, /is the target/],
  [{ settings: { degree: 0 } }, /degree must be/],
  [{ heldOutShare: 20 }, /below 1/],
])('%o is refused', async (change, message) => {
  await expect(trainJob(clean, { ...settings, ...change })).rejects.toThrow(message);
});

test('a copy of the target is no input, and a near copy or a Greek gets a warning', async () => {
  const table = file(
    'spot,vol,price,mid,bid,delta,price_se',
    (row) => `${row.spot},${row.vol},${price(row)},${price(row)}.0,${price(row) - 0.1},${row.k / 100},0.5`,
  );
  const { inputs, notes, warnings, validation } = await trainJob(table, settings);
  expect(inputs).toEqual(['spot', 'vol', 'bid', 'delta']);
  expect(notes.join(' ')).toMatch(/"mid", which is a copy/);
  expect(warnings.join(' ')).toMatch(/"bid" nearly equals the target.*"delta" looks like a Greek/);
  expect(validation.labelNoise.rms).toBe(0.5);
  const chosen = await trainJob(table, { ...settings, inputs: ['bid'] });
  expect(chosen.warnings).toEqual([]);
});

test('replicates stay on one side of the split, though a column numbers them', async () => {
  const table = file(
    'index,spot,replicate,price',
    (row) => `${row.k},${row.spot},${Math.floor(row.k / 10)},${row.spot / 2}`,
  );
  const { inputs, ...result } = await trainJob(table, settings);
  const heldOut = await result.heldOut();
  expect(inputs).toEqual(['spot']);
  expect([heldOut.values.length, new Set(heldOut.inputs.spot).size]).toEqual([20, 2]);
});
