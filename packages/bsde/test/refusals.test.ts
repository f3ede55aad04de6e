import { loadSolution, solveBsde } from '@kolmo/bsde';
import { decodeModel, encodeModel } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { expect, test } from 'vitest';
import { bergman, logistic } from './equations.js';

test.each([
  [
    { ...logistic(5), method: { type: 'rawbfst', steps: 1000, edge: 0.1 } },
    /cubes and .* GB .* the limit is 1 GB/,
  ],
  [{ ...logistic(100), method: { type: 'quadrature' } }, /none fits in memory in 100 dimensions/],
  [{ ...logistic(8), method: { type: 'quadrature' } }, /1287 terms in each cube/],
  [{ ...logistic(100), needsSolution: true, method: { type: 'picard' } }, /no function to keep/],
  [{ ...logistic(100), obstacle: 0, method: { type: 'picard' } }, /obstacle is beyond.*Take "dbdp"/],
  [{ ...logistic(100), obstacle: 0, method: { type: 'deep-bsde' } }, /obstacle is beyond.*Take "dbdp"/],
  [{ ...logistic(100), driver: 'sum(gamma)' }, /second derivatives/],
  [{ ...logistic(2), driver: 'z * y' }, /driver gives a list of 2 values/],
  [{ ...logistic(2), driver: 'sum(zz)' }, /driver, line 1, column 5: Unknown name "zz"/],
  [{ ...logistic(2), drift: [1, 2, 3] }, /drift gives 3 values, but the dimension is 2/],
  [{ ...logistic(2), x0: [1, 2, 3] }, /x0 has 3 numbers/],
  [{ ...logistic(2), parameters: { y: 1 } }, /parameters.y has the name of a variable/],
  [{ ...logistic(3), correlation: -0.9 }, /^correlation must lie in \[-0.5, 1\]/],
  [{ ...logistic(2), terminl: 'x' }, /Did you mean "terminal"/],
  [{ ...logistic(2), method: { type: 'rawbfst', edge: 1 } }, /method.edge needs method.steps/],
  [{ ...logistic(2), evaluateAt: [{ t: 2, x: 0 }] }, /evaluateAt\[0\].t must be at most the horizon/],
  [{ ...bergman, evaluateAt: [[-1]] }, /evaluateAt\[0\] must be positive/],
  [{ ...logistic(1), terminal: 'log(x)' }, /not finite/],
  [{ ...logistic(9), terminal: 'log(x[0])' }, /not finite/],
])('bad request %#', { timeout: 60_000 }, async (request, message) => {
  const error = await solveBsde({ ...request, threads: 1 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test('a file of another kind, or whose parts disagree, is refused', async () => {
  const { solution } = await solveBsde({ ...bergman, method: { type: 'quadrature', steps: 4 } });
  const model = decodeModel(solution.toBytes());
  await expect(loadSolution(encodeModel({ ...model, kind: 'chebyshev' }))).rejects.toThrow(
    /not the solution of a BSDE/,
  );
  for (const radii of [[1], [1e9, 1e9, 1e9, 1e9, 1e9], [1, 1, 1, 1, 1]])
    await expect(loadSolution(encodeModel({ ...model, domain: { ...model.domain, radii } }))).rejects.toThrow(
      /is corrupt/,
    );
});

test('a signal stops a solve', async () => {
  const controller = new AbortController();
  const solving = solveBsde({ ...bergman, signal: controller.signal, onProgress: () => controller.abort() });
  await expect(solving).rejects.toThrow(/abort/i);
});
