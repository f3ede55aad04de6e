import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { example, folder, json } from './kolmo.js';

const read = (name) => readFileSync(join(folder, name), 'utf8');

test('kolmo surface fits a chain, and writes its table, model and report', { timeout: 120_000 }, async () => {
  const files = ['--table', 'surface.csv', '--out', 'surface.kolmo', '--report', 'surface.html'];
  const fit = await json('surface', example('chain.csv'), ...files);
  expect(fit).toMatchObject({ method: 'local-volatility', arbitrageViolations: 0, converged: true });
  // The chain has 0.2 points of noise, which the fit should leave alone.
  expect(fit.rmseVol).toBeCloseTo(0.002, 3);
  expect(fit.insideSpread).toBeGreaterThan(0.8);
  expect(read('surface.csv')).toContain(
    'expiry,strike,forward,call,put,impliedVolatility,density,localVolatility',
  );
  expect(read('surface.kolmo')).toContain('volatility-surface');
  for (const title of ['Smiles', 'Densities', 'Local volatility'])
    expect(read('surface.html')).toContain(`<h3>${title}</h3>`);
});
