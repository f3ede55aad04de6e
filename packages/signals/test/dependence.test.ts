import { mean } from '@kolmo/math';
import { dependence, MEASURES, qValues, rankFeatures, testDependence } from '@kolmo/signals';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { autoregressive, ceiling, normals, seeds, shareOf } from './samples.js';

const x = Array.from({ length: 1000 }, (_, i) => i / 999);
const wave = x.map((at) => Math.sin(10 * Math.PI * at) + at);
const valueOf = (first, second, measure, more = {}) => dependence(first, second, { measure, ...more }).value;
const pairs = (most) =>
  fc.array(fc.tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: -9, max: 9 })), {
    minLength: 8,
    maxLength: most,
    size: 'max',
  });
const split = (points) => [0, 1].map((k) => points.map((point) => point[k]));

describe('known values', () => {
  test('the MIC family, as minepy gives it', () => {
    const close = (value) => expect.closeTo(value, 9);
    expect(dependence(x, wave, { measure: 'mic' }).details).toEqual({
      mic: close(1),
      mas: close(0.726071574374),
      gmic: close(0.779360251901),
      tic: close(67.6612295532),
    });
    expect(dependence(x, wave, { measure: 'mice' }).details).toEqual({
      mice: close(0.768926853415),
      tice: close(47.097333755154),
      normalisedTice: close(0.318225228075),
    });
  });

  test("distance correlation, as R's energy gives it", () => {
    const line = dependence(x, wave);
    expect(line.value).toBeCloseTo(0.27764255053, 10);
    expect(line.details.biasCorrectedSquare).toBeCloseTo(0.07484158685, 10);
    const square = dependence(
      [1, 2, 3, 4].map((first) => [0, 4, 8, 12].map((step) => first + step)),
      [1, 0, 0, 1],
    );
    expect(square.value).toBeCloseTo(0.5266403, 6);
    expect(square.details.biasCorrectedSquare).toBeCloseTo(-0.5, 12);
  });

  test("ACE, as R's acepack gives it", () => expect(valueOf(x, wave, 'ace')).toBeCloseTo(0.96426429458, 9));

  test('ACE finds the transforms of an additive model, with a category among its terms', () => {
    const [a, noise] = [normals(1000, 1), normals(1000, 2)];
    const groups = x.map((_, i) => 'bca'[i % 3]);
    const y = x.map((_, i) => Math.exp(0.3 * (a[i] ** 2 + 2 * Number(groups[i] === 'c') + 0.5 * noise[i])));
    // The terms have variances 2 and 8/9, and the noise 1/4.
    expect(valueOf([a, groups], y, 'ace')).toBeCloseTo(1 - 0.25 / (2 + 8 / 9 + 0.25), 1);
  });

  test('correlations with ties', () => {
    expect(valueOf([1, 2, 3, 4], [1, 3, 2, 10], 'pearson')).toBeCloseTo(13 / Math.sqrt(250), 14);
    expect(valueOf([1, 2, 2, 40], [4, 3, 2, 1], 'spearman')).toBeCloseTo(-Math.sqrt(0.9), 14);
  });

  // Means and deviations over 60 seeds of the authors' definition.
  test.each([
    ['identity', () => x, 0.567, 0.037],
    ['parabola', () => x.map((at) => (at - 0.5) ** 2), 0.439, 0.037],
    ['wave', () => wave, 0.213, 0.019],
    ['independence', (seed) => normals(1000, 100 + seed), 0.038, 0.006],
  ])('RIC of %s', (_, y, centre, deviation) => {
    const found = mean(seeds(30).map((seed) => valueOf(x, y(seed), 'ric', { seed })));
    expect(Math.abs(found - centre)).toBeLessThan(4 * deviation * Math.sqrt(1 / 30 + 1 / 60));
  });

  test('RDC', () => {
    expect(mean(seeds(30).map((seed) => valueOf(x, wave, 'rdc', { seed })))).toBeCloseTo(0.53, 1);
    expect(
      Math.abs(mean(seeds(30).map((seed) => valueOf(x, normals(1000, 100 + seed), 'rdc', { seed }))) - 0.1),
    ).toBeLessThan(0.02);
  });

  test('MID is near 1 for a function and near 0 for independence', () => {
    const a = normals(1000, 1);
    for (const shape of [Math.exp, Math.abs]) expect(valueOf(a, a.map(shape), 'mid')).toBeGreaterThan(0.9);
    expect(valueOf(a, normals(1000, 2), 'mid')).toBeLessThan(0.1);
  });
});

describe('properties', () => {
  test('the fast distance correlation is the sum over all pairs, with ties and far from zero', () => {
    fc.assert(
      fc.property(pairs(300), (points) => {
        const [a, b] = split(points);
        const [fast, plain] = [
          dependence(
            a.map((value) => value + 1e9),
            b,
          ),
          dependence([a, a.map(() => 0)], b),
        ];
        expect(fast.value ** 2).toBeCloseTo(plain.value ** 2, 6);
        expect(fast.details.biasCorrectedSquare).toBeCloseTo(plain.details.biasCorrectedSquare, 6);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  test.each(MEASURES)('%s is bounded, free of units, and 0 for a constant', (measure) => {
    fc.assert(
      fc.property(pairs(60), (points) => {
        const [a, b] = split(points);
        const value = valueOf(a, b, measure);
        expect(Math.abs(value)).toBeLessThanOrEqual(measure === 'tice' ? 20 : 1);
        expect(
          valueOf(
            a.map((each) => each * 2 ** 40),
            b.map((each) => each / 2 ** 40),
            measure,
          ),
        ).toBeCloseTo(value, 9);
        const constant = a.map(() => 0.1);
        expect(Math.abs(valueOf(constant, b, measure)) + Math.abs(valueOf(a, constant, measure))).toBeCloseTo(
          0,
          9,
        );
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  test.each(['spearman', 'dcor', 'ace', 'mic', 'mid'])(
    '%s does not depend on the order of tied rows',
    (measure) => {
      fc.assert(
        fc.property(pairs(100), (points) => {
          const sorted = points.toSorted((a, b) => a[1] - b[1]);
          expect(valueOf(...split(sorted), measure)).toBeCloseTo(valueOf(...split(points), measure), 6);
        }),
        { seed: 1, numRuns: 20 },
      );
    },
  );

  test.each(['dcor', 'rdc', 'ric'])('%s sees what two columns show only together', async (measure) => {
    const [a, b] = [normals(150, 1), normals(150, 2)];
    const { pValue } = await testDependence(
      [a, b],
      a.map((value, i) => value * b[i]),
      { measure, draws: 39 },
    );
    expect(pValue).toBe(1 / 40);
  });

  test.each(['dcor', 'ace', 'ric'])('%s takes categories', async (measure) => {
    const level = normals(120, 1);
    const names = Array.from(level, (value) => (Math.abs(value) < 0.5 ? 'calm' : value > 0 ? 'up' : 'down'));
    expect((await testDependence(level, names, { measure, draws: 39 })).pValue).toBe(1 / 40);
  });

  test('bad input is refused by name', () => {
    expect(() => dependence([1, 2, NaN, 4], [1, 2, 3, 4])).toThrow('x[2] must be a finite number');
    expect(() => dependence([1, 2, 3, 4], [1, 2, 3])).toThrow('y must have 4 values');
    expect(() => dependence(x, x, { measure: 'mici' })).toThrow('Did you mean');
    expect(() => dependence(x, x, { alpha: 0.5 })).toThrow('dcor has no setting "alpha"');
    expect(() => dependence([x, x], x, { measure: 'mic' })).toThrow(
      'These take several: dcor, ace, rdc, ric',
    );
    expect(() => dependence(['a', 'b', 'a', 'b'], [1, 2, 3, 4], { measure: 'pearson' })).toThrow(
      'holds categories',
    );
    expect(() => dependence(normals(1e5, 1), normals(1e5, 2), { measure: 'mic', alpha: 1 })).toThrow(
      'past the limit',
    );
  });
});

describe('significance', () => {
  test('rotation keeps its level on unrelated series with long memory, where shuffling does not', async () => {
    const rejected = async (independentRows) => {
      const options = { measure: 'pearson', draws: 99, independentRows };
      const tests = seeds(200).map((seed) =>
        testDependence(autoregressive(300, 0.85, seed), autoregressive(300, 0.85, 1000 + seed), options),
      );
      return shareOf(await Promise.all(tests), ({ pValue }) => pValue <= 0.05);
    };
    expect(await rejected(false)).toBeLessThan(ceiling(0.05, 200));
    expect(await rejected(true)).toBeGreaterThan(0.3);
  });

  test('two random walks get a reason in place of a p-value', async () => {
    const result = await testDependence(autoregressive(500, 1, 1), autoregressive(500, 1, 2));
    expect(result.pValue).toBeUndefined();
    expect(result.reason).toMatch('Use their changes');
  });

  test('q-values', () => {
    expect([...qValues([0.04, 0.01, 0.5, 0.03])]).toEqual(
      [0.16 / 3, 0.04, 0.5, 0.16 / 3].map((q) => expect.closeTo(q, 12)),
    );
  });

  test('ranking finds the two true features among twelve', async () => {
    const features = Object.fromEntries(
      seeds(12).map((seed) => [`f${seed}`, autoregressive(600, 0.5, seed)]),
    );
    const target = normals(600, 99).map((noise, i) => features.f3[i] ** 2 + features.f8[i] + noise);
    const ranked = await rankFeatures(features, target);
    expect(
      ranked
        .filter(({ isDiscovery }) => isDiscovery)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['f3', 'f8']);
  });
});
