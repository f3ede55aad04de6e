import { mkdtemp, rm, truncate } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import { chebyshev, loadSurrogate } from '@kolmo/surrogates';
import { loadPredictor } from '@kolmo/surrogates/predict';
import { rolldown } from 'rolldown';
import { expect, onTestFinished, test } from 'vitest';

const pricer = ({ spot, volatility }) => spot * volatility;
const surrogate = await chebyshev({ nodes: 3 }).fit(
  { domain: { spot: [80, 120], volatility: [0.1, 0.3] }, pricer },
  { seed: 9, details: { product: 'café' } },
);

test.each([
  [{ spot: 79, volatility: 0.2 }, /spot 79 is outside the domain \[80, 120\].*withFallback/],
  [{ spot: 100, volatility: 20 }, /percentage/],
  [{ spot: 100 }, /volatility is missing/],
  [{ spot: 100, vol: 0.2 }, /"vol" is not an input. Did you mean "volatility"/],
  [{ spot: 100, volatility: 0.2, strike: 90 }, /"strike" is not an input/],
  [{ spot: '100', volatility: 0.2 }, /spot must be a finite number, got "100"/],
  [[1, NaN], /volatility must be a finite number, got NaN/],
  [[100], /needs 2 numbers/],
  [null, /must be an object/],
])('a bad point is refused %#', (point, message) => {
  expect(() => surrogate.predict(point)).toThrow(message);
  expect(surrogate.contains(point)).toBe(false);
});

test('an end of the domain may be off by rounding', () => {
  expect(surrogate.predict([120, 0.1 + 0.2])).toBeCloseTo(36, 12);
});

test('bad rows come back as data, and a bad table throws', () => {
  const { values, failures } = surrogate.predictBatch({
    spot: [100, 200, null],
    volatility: [0.2, 0.2, 0.2],
  });
  expect([...values]).toEqual([expect.closeTo(20, 12), NaN, NaN]);
  expect(failures).toMatchObject([
    { row: 1, cause: 'outside' },
    { row: 2, cause: 'invalid' },
  ]);
  expect(() => surrogate.predictBatch({ spot: [100], volatility: [] })).toThrow(/0 rows, but spot has 1/);
  expect(() => surrogate.predictBatch({ spot: [100] })).toThrow(/volatility must be a column/);
});

test('a fallback prices only well-formed points outside the domain', async () => {
  const guarded = surrogate.withFallback(async ({ spot }) => {
    if (spot < 0) throw new Error('negative spot');
    return -spot;
  });
  expect(await guarded.predict([100, 0.2])).toBeCloseTo(20, 12);
  expect(await guarded.predict([200, 0.2])).toBe(-200);
  await expect(guarded.predict([200, NaN])).rejects.toThrow(/finite/);
  const spot = [-1, 100, 300, NaN, 400];
  const pending = guarded.predictBatch({ spot, volatility: Array(5).fill(0.2) });
  spot.fill(0);
  const { values, failures, fallbackRows } = await pending;
  expect([...values]).toEqual([NaN, expect.closeTo(20, 12), -300, NaN, -400]);
  expect(fallbackRows).toEqual([2, 4]);
  expect(failures).toMatchObject([{ row: 0, reason: expect.stringContaining('negative spot') }, { row: 3 }]);
});

test('a surrogate cannot be changed', () => {
  expect(() => (surrogate.domain.spot[1] = 500)).toThrow(TypeError);
  expect(() => (surrogate.validation = undefined)).toThrow(TypeError);
});

test('a file of format version 1 still opens', async () => {
  // It holds x y + sqrt(x). Never write this file again: it stands for those that users have kept.
  const kept = await loadSurrogate(fileURLToPath(new URL('version-1.kolmo', import.meta.url)));
  expect(kept.predict({ x: 4, y: 0.25 })).toBeCloseTo(3, 13);
});

test('a file keeps everything, and a damaged one is refused by name', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'kolmo-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, 'asian.kolmo');
  await surrogate.save(path);
  const loaded = await loadSurrogate(path);
  expect({ ...loaded }).toEqual({ ...surrogate });
  expect(loaded).toMatchObject({ seed: 9, details: { product: 'café' } });
  await truncate(path, surrogate.toBytes().length - 1);
  await expect(loadSurrogate(path)).rejects.toThrow(/asian.kolmo is truncated/);
});

test.each([
  { domain: null },
  { domain: [{ name: 'spot', min: 0, max: 1 }] },
  { scaling: { warps: ['linear', 'process.exit()'] } },
  { tensors: {} },
  { tensors: { coefficients: { shape: [2, 2], data: Float64Array.of(1, 2, 3, NaN) } } },
])('a well-formed file that makes no sense is refused %#', (change) => {
  const bytes = encodeModel({ ...decodeModel(surrogate.toBytes()), ...change });
  expect(() => loadPredictor(bytes, { name: 'odd.kolmo' })).toThrow(/^odd.kolmo is corrupt/);
});

test(
  'the prediction-only import bundles small, without training code, and runs',
  { timeout: 30_000 },
  async () => {
    const input = fileURLToPath(new URL('../dist/predict.js', import.meta.url));
    const bundle = await rolldown({ input, platform: 'browser' });
    const { output } = await bundle.generate({ minify: true });
    await bundle.close();
    expect(output).toHaveLength(1);
    const [{ code, moduleIds, imports }] = output;
    expect(imports).toEqual([]);
    expect(gzipSync(code).length).toBeLessThan(30_000);
    expect(
      moduleIds.filter((id) =>
        /zod|ml-matrix|fft\.js|kernel.dist.(?!((executor.web-)?pause|errors|messages)\.js)/.test(id),
      ),
    ).toEqual([]);
    const bundled = await import(`data:text/javascript;base64,${Buffer.from(code).toString('base64')}`);
    expect(bundled.loadPredictor(surrogate.toBytes()).gradient([100, 0.2]).spot).toBeCloseTo(0.2, 12);
  },
);
