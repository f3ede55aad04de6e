import { listProblems, runTestBed, testBedColumns } from '@kolmo/jobs/testbed';
import { leastSquares } from '@kolmo/surrogates';
import { expect, test } from 'vitest';

const options = { threads: 1 };
const cubic = leastSquares({ degree: 3 });
const ids = (names) => listProblems(names).map(({ problem }) => problem);

test('each problem has a name of its own and a source, and each group a core', () => {
  const all = listProblems();
  expect(new Set(ids([])).size).toBe(all.length);
  expect(all.filter(({ source, summary }) => !source || !summary)).toEqual([]);
  expect(new Set(all.filter(({ isCore }) => isCore).map(({ group }) => group)).size).toBe(5);
});

test('a learner has the same short name as in other commands', async () => {
  const learners = { short: 'knn', set: { type: 'knn' }, full: 'nearest-neighbours' };
  const request = { problems: ['black-scholes-calls'], learners, trainingSize: 64, testSize: 16 };
  const [short, set, full] = (await runTestBed(request, options)).rows.map(({ estimate }) => estimate);
  expect(full).toBeGreaterThan(0);
  expect([short, set]).toEqual([full, full]);
});

test('patterns and names select problems', () => {
  expect(ids(['ls-put-*'])).toHaveLength(20);
  expect(ids(['maxcall-*-d5-*0'])).toHaveLength(6);
  expect(ids(['*-calls', 'heston-calls'])).toEqual(['black-scholes-calls', 'heston-calls']);
  expect(ids(['swing-carmona-touzi'])).toHaveLength(3);
  expect(() => ids(['stoping'])).toThrow(/Did you mean "stopping"/);
  expect(() => ids(['logistic-2*2'])).toThrow(/no problem/);
});

test.each([
  // The last column allows for the learner's own error: 1% of the value, or 2.5% on noisy labels.
  ['bermudan-swaptions/2', 0.0077315, 7.7e-5],
  ['logistic-2', 0.5, 0.005],
  ['parametric-bs-put', 1.9303, 0.05],
  ['black-scholes-calls', 12.5827, 0.125],
])('a learner of your own serves %s', { timeout: 120_000 }, async (id, known, bias) => {
  const mine = { ...leastSquares({ degree: id === 'logistic-2' ? 7 : 5 }) };
  const request = { problems: [id], learners: { mine }, trainingSize: 1000, testSize: 1000 };
  const [row] = (await runTestBed(request, options)).rows;
  expect(row.reason).toBeUndefined();
  expect(row.reference / known).toBeCloseTo(1, 4);
  expect(Math.abs(row.estimate - known)).toBeLessThan(4 * (row.standardError ?? 0) + bias);
  expect(row.error).toBe(row.estimate - row.reference);
});

test.each(['stopt-basket-put-d1', 'logistic-2'])(
  'learners share the paths of %s',
  { timeout: 60_000 },
  async (id) => {
    const seen = [[], []];
    const spy = (k) => ({
      ...cubic,
      fit: (data, rest) => (seen[k].push(data.inputs), cubic.fit(data, rest)),
    });
    const request = { problems: [id], learners: { a: spy(0), b: spy(1) }, trainingSize: 200, testSize: 200 };
    const [a, b] = (await runTestBed(request, options)).rows;
    expect(seen[0].length).toBeGreaterThan(0);
    expect([seen[1], b.estimate]).toEqual([seen[0], a.estimate]);
  },
);

test('seeds are pooled, and a learner that cannot serve leaves its reason', { timeout: 60_000 }, async () => {
  const broken = { ...cubic, fit: () => Promise.reject(new Error('no luck')) };
  const slow = {
    ...cubic,
    fit: (_, { signal }) =>
      new Promise((__, reject) => signal.addEventListener('abort', () => reject(signal.reason))),
  };
  const request = { problems: ['black-scholes-calls'], seeds: 2, trainingSize: 200, testSize: 100 };
  const result = await runTestBed(
    { ...request, learners: { broken, picard: 'picard', cubic } },
    { ...options, seed: 5 },
  );
  const { seed, estimate } = testBedColumns(result);
  expect(result.rows.map(({ reason }) => reason)).toEqual([
    'no luck',
    expect.stringMatching(/no method/),
    undefined,
  ]);
  expect(seed).toEqual([5, 5, 5, 6]);
  expect(result.rows[2].estimate).toBeCloseTo((estimate[2] + estimate[3]) / 2, 12);
  expect(result.rows[2].standardError).toBeCloseTo(Math.abs(estimate[2] - estimate[3]) / 2, 12);
  const late = await runTestBed({ ...request, learners: { slow }, seconds: 0.5 }, options);
  expect(late.rows[0].reason).toMatch(/over 0.5 s/);
});

test.each([
  [{ learners: ['splines'] }, /Did you mean "spline"/],
  [{ learners: [] }, /must name a learner/],
  [{ learners: { a: { type: 'spline', degre: 3 } } }, /degre/],
  [{ seeds: 0 }, /seeds/],
  [{ trainingSize: 2.5 }, /trainingSize/],
])('%j is refused before any work', (request, message) =>
  expect(runTestBed(request)).rejects.toThrow(message),
);
