import * as k from '@kolmo/kernel';
import { lower, tileProgram } from '@kolmo/kernel/target';
import { describe, expect, test } from 'vitest';

const x = k.column('x');
const valueOf = (y, call = { columns: { x: [1] } }) =>
  k.runSync(k.defineKernel({ outputs: { y } }), { rows: 1, ...call }).outputs.y;
const upTo = (count) => Array.from({ length: count }, (_, i) => i + 1);

describe('large graphs', { timeout: 120_000 }, () => {
  test('a formula with more values than WebAssembly has locals', () => {
    const terms = upTo(800);
    const [total] = valueOf(k.formula(terms.map((i) => `exp(x/${i})`).join('+'), { x }));
    expect(total).toBeCloseTo(
      terms.reduce((sum, i) => sum + Math.exp(1 / i), 0),
      9,
    );
  });

  test('a formula too large to compile is refused', () => {
    const text = upTo(2500)
      .map((i) => `x^.${i}`)
      .join('+');
    expect(() => valueOf(k.formula(text, { x }))).toThrow('too large');
  });

  test('no row holds a copy of the gradient by per-step weights, even when the loop runs in blocks', () => {
    const [steps, width] = [500, 16];
    const weights = k.parameter('weights', steps * width ** 2);
    const last = k.loop({
      count: k.intParameter('steps', { max: steps }),
      state: k.column('start', width),
      step: (h, i) => k.tanh(k.matVec(k.slice(weights, k.mul(i, width ** 2), width ** 2), h)),
    });
    const { gradient } = k.gradient(k.sum(last), weights, { tapeLimit: 2000 });
    const machine = { vectorRegisters: 16, outerSums: true };
    const { scratch } = lower(k.defineKernel({ sums: { gradient } }), 'float32', machine);
    const perRow = scratch.reduce((total, { length, varying }) => total + (varying ? length : 0), 0);
    expect(perRow).toBeLessThan(2000);
  });

  test("a network's layers take turns in the same working memory", () => {
    const width = 64;
    const bytesOf = (layers) => {
      const matrix = k.parameter('matrix', width ** 2);
      const y = upTo(layers).reduce((h) => k.tanh(k.matVec(matrix, h)), k.column('start', width));
      const program = lower(k.defineKernel({ outputs: { y } }), 'float64', { outerSums: true });
      return tileProgram(program, { group: 4, tile: 16, stage: 96 }).bytes;
    };
    expect(bytesOf(30)).toBe(bytesOf(3));
  });

  test('a long chain of integer vectors', () => {
    const chain = upTo(5000).reduce((vector) => k.add(vector, k.row()), k.iota(2));
    expect([...valueOf(chain, { firstRow: 3 })]).toEqual([15_000, 15_001]);
  });

  test('a history under while costs one store a step, and stops with its row', () => {
    const steps = 1000;
    const { past, visits } = k.loop({
      count: k.intParameter('steps', { max: steps }),
      state: { level: x, past: k.broadcast(-1, steps), visits: k.broadcast(0, 2) },
      while: ({ level }) => k.lt(level, 10),
      step: (state, i) => ({
        level: k.mul(state.level, 2),
        past: k.scatter(state.past, i, state.level),
        visits: k.scatterAdd(state.visits, k.bits.and(i, 1), 1),
      }),
    });
    const call = { rows: 2, parameters: { steps }, columns: { x: [1, 4] } };
    const kernel = k.defineKernel({ outputs: { start: k.slice(past, 0, 5), visits } });
    const { outputs } = k.runSync(kernel, call);
    expect([...outputs.start]).toEqual([1, 2, 4, 8, -1, 4, 8, -1, -1, -1]);
    expect([...outputs.visits]).toEqual([2, 2, 1, 1]);
    expect(k.estimateWork(kernel, call)).toBeLessThan(100 * steps);
    expect([...valueOf(k.gradient(k.sum(past), x).gradient, call)]).toEqual([15, 3]);
  });

  test('thousands of states that pass one value along', () => {
    const state = [...Array(2000).fill(0), x];
    const [first] = k.loop({ count: 2000, state, step: ([head, ...rest]) => [...rest, head] });
    expect(valueOf(first)[0]).toBe(1);
  });
});

describe('plans', () => {
  function blockRowsOf(kernel, call) {
    let blockRows;
    const run = (batch) => ((blockRows = batch.blockRows), new Float64Array(0));
    k.runSync(kernel, call, { device: { name: 'spy', features: '', speed: 1e10, compile: () => ({ run }) } });
    return blockRows;
  }

  test('work on parameters alone is not repeated every few rows', () => {
    const scale = k.sum(k.exp(k.parameter('table', 10_000)));
    const kernel = k.defineKernel({ sums: { total: k.mul(scale, k.row()) } });
    const call = { rows: 1e6, parameters: { table: new Float64Array(10_000) } };
    expect(k.estimateWork(kernel, call)).toBeLessThan(1e7);
    expect(blockRowsOf(kernel, call)).toBeGreaterThan(1e5);
  });

  test('a loop that may stop before its horizon still counts as long', () => {
    const count = k.intParameter('steps');
    const y = k.loop({ count, state: x, while: (s) => k.gt(s, 0), step: (s) => k.sub(s, 1) });
    const call = { rows: 1, parameters: { steps: 1e5 } };
    expect(k.estimateWork(k.defineKernel({ outputs: { y } }), call)).toBeGreaterThan(1e5);
  });
});
