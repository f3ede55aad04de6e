import { readdirSync, readFileSync } from 'node:fs';
import { calibrateJob, learnFile, priceFile } from '@kolmo/jobs';
import { readChain } from '@kolmo/market/chain';
import { autoDevice } from '@kolmo/native';
import { expect, test } from 'vitest';
import { generateChain, NOISE, TRUE_MARKET, TRUE_MODEL } from '../src/generate-chain.js';

const urlOf = (name) => new URL(`../${name}`, import.meta.url);
const file = (name) => ({ name, contents: readFileSync(urlOf(name), 'utf8') });

test('chain.csv is what the generator writes', () => {
  expect(file('chain.csv').contents.split(/\r?\n/)).toEqual(generateChain().split('\n'));
});

test.each([1, 2, 3])(
  'calibration recovers the model and rates behind chain %i',
  async (seed) => {
    const { parameters, rmseVol, market } = await calibrateJob(readChain(generateChain(seed)));
    for (const [name, value] of Object.entries(parameters))
      expect(value / TRUE_MODEL[name]).toBeCloseTo(1, 1);
    expect(Math.abs(rmseVol / NOISE - 1)).toBeLessThan(0.25);
    expect(market.rate.rates.at(-1)).toBeCloseTo(TRUE_MARKET.rate, 3);
  },
  60_000,
);

const PRICES = {
  'black-scholes-call.json': async () => 10.450583572185565,
  // Stulz's formula for a call on the larger of two assets.
  'best-of-call.json': async () => 11.1957,
  'heston-call.json': async ({ contents }) => {
    const job = { ...JSON.parse(contents), method: { type: 'fourier' } };
    return (await priceFile({ name: 'fourier', contents: JSON.stringify(job) })).price;
  },
  // QuantLib's BachelierSwaptionEngine.
  'swaption.json': async () => 3.354282330581613,
  // QuantLib's finite differences on 1,500 nodes, extrapolated from 2,000 and 4,000 steps.
  'american-put.json': async () => 11.69311,
  // Quadrature in two dimensions.
  'bermudan-max-call.json': async () => 13.902,
  // Quadrature in one dimension.
  'swing.json': async () => 28.093,
  'bermudan-swaption.json': async () => 54_759.07,
  // Becker, Cheridito and Jentzen (2019), table 3.
  'callable-note.json': async () => 98.243,
  // Their table 4.
  'fractional-stopping.json': async () => 0.37,
  // A plain simulation in NumPy, with a standard error of 0.07.
  'autocallable.json': async () => 984.04,
  // The average of a Brownian motion on four dates is normal, with 15/32 of the variance of the last.
  'own-model.json': async () => (20 * Math.sqrt(15 / 32)) / Math.sqrt(2 * Math.PI),
};

/** Only the price is checked, and for these the other bound takes most of the time. */
const WITHOUT_DUAL = [
  'swing.json',
  'bermudan-swaption.json',
  'callable-note.json',
  'fractional-stopping.json',
];

function jobIn(name) {
  const job = JSON.parse(file(`jobs/${name}`).contents);
  if (WITHOUT_DUAL.includes(name)) job.method = { ...job.method, type: 'regression', upperBound: false };
  return { name, contents: JSON.stringify(job) };
}

test.each(readdirSync(urlOf('jobs')))('jobs/%s gives its known price', { timeout: 120_000 }, async (name) => {
  const job = jobIn(name);
  const { price, standardError, error = 0 } = await priceFile(job, { device: autoDevice });
  expect(Math.abs(price - (await PRICES[name](job)))).toBeLessThan(4 * standardError + error + 1e-12);
});

test.each(readdirSync(urlOf('products')))('products/%s is learned', { timeout: 300_000 }, async (name) => {
  const settings = JSON.parse(file(`products/${name}`).contents);
  const quick = {
    name,
    contents: JSON.stringify({ tolerance: 5, ...(settings.type ? { product: settings } : settings) }),
  };
  const { validation } = await learnFile(readChain(generateChain()), quick, { device: autoDevice });
  expect(validation.maxError).toBeLessThan(validation.tolerance);
});
