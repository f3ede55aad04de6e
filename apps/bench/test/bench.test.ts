import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { comparisonTable } from '../src/tables.js';

const BIN = fileURLToPath(new URL('../bin/bench.js', import.meta.url));
const bench = (line) => spawnSync(process.execPath, [BIN, ...line.split(' ')], { encoding: 'utf8' });

function measured(line) {
  const { status, stdout, stderr } = bench(`${line} --device wasm --json`);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

describe('each case solves the problem that its peers solve', { timeout: 60_000 }, () => {
  test.each(['heston-mc', 'heston-mc-formulas'])('%s', (name) => {
    const result = measured(`${name} --paths 20000`);
    expect(result).toMatchObject({ case: name, device: 'wasm', paths: 20_000, steps: 252 });
    expect(result.seconds).toBeGreaterThan(0);
    expect(result.compileSeconds).toBeGreaterThanOrEqual(0);
    // The Fourier price, and the peers' standard error at a tenth of their paths.
    expect(Math.abs(result.value - 8.195)).toBeLessThan(4 * result.standardError);
    expect(result.standardError).toBeCloseTo(0.022 * Math.sqrt(10), 2);
  });

  test('basket-greeks', () => {
    const { value, standardError, greeks } = measured('basket-greeks --paths 10000');
    expect(Math.abs(value - 4.69)).toBeLessThan(4 * standardError);
    expect(standardError).toBeCloseTo(0.021 * Math.sqrt(10), 2);
    expect(greeks.delta).toEqual(Array(10).fill(expect.closeTo(0.0565, 2)));
    expect(greeks.vega).toHaveLength(10);
  });

  test('implied-vol', () => {
    const { value, error } = measured('implied-vol --size 20');
    expect(value).toBeCloseTo(0.525, 10);
    expect(error).toBeLessThan(1e-13);
  });

  test.each(['matrix-product', 'gram', 'cholesky', 'triangular-solve'])('%s', (name) => {
    expect(measured(`${name} --size 100`).error).toBeLessThan(1e-12);
  });

  test('gp', () => {
    const { error, logLikelihood } = measured('gp --size 100');
    // scikit-learn on the same 100 points.
    expect(logLikelihood).toBeCloseTo(158.4748, 1);
    expect(error).toBeCloseTo(0.2306, 2);
  });

  test('boosting', () => {
    // LightGBM 4.7 on the same points. A slight change of labels or bins moves the error by about 1%.
    expect(measured('boosting').error).toBeLessThan(1.02 * 0.2636);
  });

  test.each([
    ['mlp-train-wide', 0.64334, 0.15251],
    ['mlp-train-deep', 0.39737, 0.11186],
  ])('%s', (name, first, eleventh) => {
    // JAX and PyTorch from the same weights.
    const { loss0, loss10 } = measured(`${name} --steps 11`);
    expect([loss0, loss10]).toEqual([expect.closeTo(first, 4), expect.closeTo(eleventh, 4)]);
  });

  test('heston-calibration', () => {
    const { value, error } = measured('heston-calibration');
    expect(value).toEqual([0.03, 1.5, 0.05, 0.6, -0.7].map((known) => expect.closeTo(known, 6)));
    expect(error).toBeLessThan(1e-6);
  });
});

test.each([
  ['heston', /Did you mean "heston-mc"/],
  ['implied-vol --paths 10', /--paths does not apply/],
  ['implied-vol --precision float32', /only in float64/],
  ['heston-mc --paths many', /whole number/],
  ['heston-mc --paths 10 --peers', /Leave out --paths/],
])('%s is refused', { timeout: 30_000 }, (line, message) => {
  expect(bench(line)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test("a speed-up is the peer's time over Kolmo's", () => {
  const common = { threads: 2, compileSeconds: 0, value: 1, error: 0 };
  const own = [
    { ...common, case: 'sum', device: 'wasm', seconds: 0.5 },
    { ...common, case: 'sum', device: 'native', seconds: 0.125 },
  ];
  const peers = [{ ...common, peer: 'numba', version: '1', seconds: 0.25 }];
  const lines = comparisonTable([{ own, peers }]).split('\n');
  expect(lines[0]).toMatch(/Speed-up of wasm +\| Speed-up of native +\|$/);
  expect(lines.at(-1)).toMatch(/250 ms .* 0\.5× +\| 2× +\|$/);
});
