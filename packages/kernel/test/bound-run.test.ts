import { add, boundRun, column, defineKernel, intParameter, mul, parameter } from '@kolmo/kernel';
import { expect, test } from 'vitest';

const line = add(mul(parameter('slope'), column('x')), parameter('level'));
const call = { rows: 3, columns: { x: [1, 2, 3] }, parameters: { level: 10 } };

test('a bound run follows its parameters, with and without sums', async () => {
  const [plain, summed] = [{ outputs: { line } }, { sums: { line } }].map((formulas) =>
    boundRun(defineKernel(formulas), call, ['unused', 'slope']),
  );
  for (const slope of [2, -1]) {
    expect([...plain([0, slope]).outputs.line]).toEqual([1, 2, 3].map((x) => slope * x + 10));
    expect((await summed([0, slope])).sums.line[0]).toBe(6 * slope + 30);
  }
  expect(() => plain([0])).toThrow(/slope needs a number/);
});

test('a bound run refuses a changing count, and can be cancelled', () => {
  const counted = defineKernel({ outputs: { count: intParameter('count') } });
  expect(() => boundRun(counted, { rows: 1 }, ['count'])).toThrow(/real scalar/);
  const controller = new AbortController();
  const step = boundRun(defineKernel({ outputs: { line } }), call, ['slope'], { signal: controller.signal });
  controller.abort();
  expect(() => step([1])).toThrow(/abort/);
});
