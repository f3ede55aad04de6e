import { readFileSync } from 'node:fs';
import * as k from '@kolmo/kernel';
import { describe, expect, test } from 'vitest';

const x = k.column('x');
const iterated = k.loop({
  count: k.intParameter('steps'),
  state: k.toReal(k.row()),
  step: (s) => k.sqrt(k.add(s, 2)),
});
const slow = k.defineKernel({
  outputs: { last: k.add(iterated, x) },
  sums: { total: k.div(iterated, k.add(k.row(), 1)) },
});
const slowCall = {
  rows: 300_001,
  parameters: { steps: 400 },
  columns: { x: new Float64Array(300_001).map((_, i) => i) },
};

describe('run', { timeout: 60_000 }, () => {
  test('gives the same bits on any number of threads', async () => {
    const single = k.runSync(slow, slowCall);
    // The iteration converges to 2, so the sum is twice a harmonic number.
    expect(single.sums.total[0]).toBeCloseTo(2 * (Math.log(300_001.5) + 0.5772156649015329), 9);
    for (const threads of [1, 2, 3]) {
      const { outputs, sums } = await k.run(slow, slowCall, { threads });
      expect(sums.total).toEqual(single.sums.total);
      expect(outputs.last.every((value, i) => value === single.outputs.last[i])).toBe(true);
    }
  });

  test.each([
    ['a long call with a large table', 30_000],
    ['a short call once the workers are running', 5000],
  ])('shares %s, in borrowed arrays', async (_, rows) => {
    const table = new Float64Array(40_000).map((__, i) => i);
    const kernel = k.defineKernel({ outputs: { y: k.add(iterated, k.lookup('table', k.row())) } });
    const call = { rows, parameters: { steps: 3000, table }, allocate: (n) => new Float64Array(n).fill(NaN) };
    const { outputs } = await k.run(kernel, call, { threads: 2 });
    expect(outputs.y.every((value, i) => Math.abs(value - i - 2) < 1e-9)).toBe(true);
    expect(() => k.runSync(kernel, { ...call, allocate: () => new Float64Array(1) })).toThrow('allocate');
  });

  test('runs the interpreter on workers too', async () => {
    const call = { rows: 1000, parameters: { steps: 60 }, columns: { x: 1 } };
    const { outputs } = await k.run(slow, call, { device: 'js', executor: k.threadExecutor(2) });
    expect(new Set(outputs.last)).toEqual(new Set([3]));
  });

  test.each([1, 2])('reports progress and stops when cancelled on %i threads', async (threads) => {
    const controller = new AbortController();
    const seen = [];
    const onProgress = (fraction) => seen.push(fraction) && controller.abort(new Error('enough'));
    const call = { rows: 1e9, parameters: { steps: 400 }, columns: { x: 0 } };
    await expect(k.run(slow, call, { threads, signal: controller.signal, onProgress })).rejects.toThrow(
      'enough',
    );
    expect(seen).toHaveLength(1);
    expect(seen[0]).toBeLessThan(0.01);
  });

  test('a kernel survives JSON, with the numbers that JSON lacks', () => {
    const kernel = k.defineKernel({ outputs: { odd: k.stack([Infinity, NaN, k.div(1, k.mul(x, -0))]) } });
    const { outputs } = k.runSync(JSON.parse(JSON.stringify(kernel)), { rows: 1, columns: { x: [2] } });
    expect([...outputs.odd]).toEqual([Infinity, NaN, -Infinity]);
  });

  test('no rows give empty outputs and zero sums', async () => {
    const { outputs, sums } = await k.run(slow, { rows: 0, parameters: { steps: 1 }, columns: { x: [] } });
    expect([outputs.last.length, sums.total[0]]).toEqual([0, 0]);
  });

  test('records the device and the version', () => {
    const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
    const { runtime } = k.runSync(slow, { rows: 1, parameters: { steps: 1 }, columns: { x: 0 } });
    expect(runtime).toMatchObject({ device: 'wasm', precision: 'float64', version });
  });

  test('an integer compares rightly with a number beyond 32 bits', () => {
    const outputs = { y: k.stack([k.lt(k.row(), 3e9), k.min(k.row(), 3e9), k.le(-3e9, k.row())]) };
    expect([...k.runSync(k.defineKernel({ outputs }), { rows: 1, firstRow: 7 }).outputs.y]).toEqual([
      1, 7, 1,
    ]);
  });

  test('rowFunction takes inputs by position', () => {
    const kernel = k.defineKernel({ outputs: { a: k.sub(x, k.parameter('y')), b: k.mul(x, k.iota(2)) } });
    expect([...k.rowFunction(kernel, ['y', 'x'])(1, 5)]).toEqual([4, 0, 5]);
  });

  test('the graph does not grow with the length of vectors or loops', () => {
    const size = (n) => {
      const total = k.loop({ count: n, state: k.column('v', n), step: (v) => k.sub(v, k.mean(v)) });
      return k.defineKernel({ outputs: { total } }).nodes.length;
    };
    expect(size(5001)).toBe(size(5));
  });
});

describe('refusals', () => {
  const good = { rows: 2, parameters: { steps: 1 }, columns: { x: [1, 2] } };
  test.each([
    [{ parameters: {} }, {}, 'steps needs a number'],
    [{ parameters: { steps: 1.5 } }, {}, 'steps must be a whole number'],
    [{ columns: { x: [1] } }, {}, 'x needs 2 values, got 1'],
    [{ columns: { x: [1, null] } }, {}, 'x needs a number at position 1, got null'],
    [{ columns: { x: ['', 2] } }, {}, 'x needs a number at position 0, got ""'],
    [{ columns: { x: Array(2) } }, {}, 'x needs a number at position 0, got undefined'],
    [{ parameters: { steps: ['1'] } }, {}, 'steps needs a number at position 0'],
    [{ rows: -1 }, {}, 'rows must be a whole number'],
    [{}, { device: 'gpu' }, 'device must be'],
    [{}, { threads: 0 }, 'threads must be'],
    [{}, { precision: 'half' }, 'precision must be'],
  ])('%j %j', async (call, options, message) => {
    await expect(k.run(slow, { ...good, ...call }, options)).rejects.toThrow(message);
  });

  test('a missing argument of a row function', () => {
    expect(() => k.rowFunction(k.defineKernel({ outputs: { x } }), ['x'])(null)).toThrow('x needs a number');
  });

  test('builder arguments that no device can honour', () => {
    expect(() => k.bits.shiftRight(k.row(), 32)).toThrow('[0, 31]');
    expect(() => k.intParameter('n', { max: NaN })).toThrow('max must be');
    expect(() => k.when(k.lt(k.iota(3), 1), x, k.neg, 0)).toThrow('one condition');
    expect(() => k.threadExecutor(0)).toThrow('threads must be');
  });

  test('a device that worker threads cannot run', async () => {
    const device = { ...k.chooseDevice({}, 0), name: 'native' };
    await expect(k.run(slow, good, { device, executor: k.threadExecutor(1) })).rejects.toThrow(
      'only the devices',
    );
  });

  test.each(['div', 'and', 'bitAdd'])('%s on integers, which no device has', (op) => {
    const kernel = k.defineKernel({ outputs: { y: k.add(k.row(), k.row()) } });
    const nodes = kernel.nodes.map((node) => (node.op === 'add' ? { ...node, op } : node));
    expect(() => k.runSync({ ...kernel, nodes }, { rows: 1 })).toThrow('damaged');
  });

  test('a damaged or newer kernel', () => {
    expect(() => k.runSync({ ...slow, version: 2 }, good)).toThrow('version 2');
    for (const change of [{ length: '1); abort(' }, { op: 'system' }, { length: 7 }, { args: [99] }]) {
      const nodes = slow.nodes.map((node) => (node.op === 'row' ? { ...node, ...change } : node));
      expect(() => k.runSync({ ...slow, nodes }, good)).toThrow('damaged');
    }
  });

  test('a loop whose count differs between rows', () => {
    const kernel = k.defineKernel({
      outputs: { n: k.loop({ count: k.row(), state: 0, step: (s) => k.add(s, 1) }) },
    });
    expect(() => k.runSync(kernel, { rows: 2 })).toThrow('same on all rows');
  });

  test('a state that escapes its loop', () => {
    let escaped;
    k.loop({ count: 2, state: 0, step: (s) => (escaped = s) });
    expect(() => k.defineKernel({ outputs: { escaped } })).toThrow('outside that loop');
  });
});
