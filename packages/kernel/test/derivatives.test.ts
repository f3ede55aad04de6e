import * as k from '@kolmo/kernel';
import { describe, expect, it } from 'vitest';

const [x, y, p] = [k.column('x'), k.column('y'), k.parameter('p')];

/** One row's values. Columns are arrays, so that they are compiled as differing between rows. */
function at(formulas, values) {
  const columns = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, [value].flat()]));
  const kernel = k.defineKernel({ outputs: { ...formulas } });
  const { outputs } = k.runSync(kernel, { rows: 1, parameters: values, columns }, { device: 'js' });
  return Object.values(outputs).flatMap((output) => [...output]);
}

const near = (values, digits = 11) => values.map((value) => expect.closeTo(value, digits));

const modes = {
  forward: (output, input) => k.derivative(output, input),
  reverse: (output, input) => k.sum(k.gradient(output, input).gradient),
};

const nodesOf = (formulas) => k.defineKernel({ outputs: { ...formulas } }).nodes;
const count = (nodes, op) => nodes.filter((node) => node.op === op).length;
const tapeSize = (nodes) => nodes.reduce((size, { op, length }) => size + (op === 'unset' ? length : 0), 0);

describe.each(Object.entries(modes))('%s mode', (_, d) => {
  it('gives the Black-Scholes delta, gamma, vega and vanna', () => {
    const d1 = k.add(k.div(k.log(k.div(x, 90)), y), k.mul(0.5, y));
    const price = k.sub(k.mul(x, k.normalCdf(d1)), k.mul(90, k.normalCdf(k.sub(d1, y))));
    const density = k.normalPdf(d1);
    const exact = [
      k.normalCdf(d1),
      k.div(density, k.mul(x, y)),
      k.mul(x, density),
      k.div(k.mul(density, k.sub(y, d1)), y),
    ];
    const point = { x: 100, y: 0.3 };
    expect(at([d(price, x), d(d(price, x), x), d(price, y), d(d(price, x), y)], point)).toEqual(
      near(at(exact, point)),
    );
  });

  it('differentiates a power made by a loop three times', () => {
    const power = k.loop({ count: 7, state: 1, step: (product) => k.mul(product, x) });
    const slopes = [d(power, x), d(d(power, x), x), d(d(d(power, x), x), x)];
    expect(at(slopes, { x: 2 })).toEqual([7 * 2 ** 6, 42 * 2 ** 5, 210 * 2 ** 4]);
  });

  it.each([100, k.intParameter('n', { max: 5000 })])(
    'follows rows that leave a long loop at different steps',
    (steps) => {
      const last = k.loop({ count: steps, state: x, while: (z) => k.lt(z, 1000), step: (z) => k.mul(z, p) });
      const kernel = k.defineKernel({ outputs: { slope: d(last, p), curvature: d(d(last, p), p) } });
      const starts = [2000, 999, 300, 7, 0.5, 1e-9];
      const { outputs } = k.runSync(kernel, {
        rows: 6,
        parameters: { p: 1.1, n: 100 },
        columns: { x: starts },
      });
      starts.forEach((start, row) => {
        const n = Math.min(Math.max(Math.ceil(Math.log(1000 / start) / Math.log(1.1)), 0), 100);
        const exact = [start * n * 1.1 ** (n - 1), start * n * (n - 1) * 1.1 ** (n - 2)];
        expect([outputs.slope[row], outputs.curvature[row]]).toEqual(near(exact, 6));
      });
    },
  );

  it('matches inputs by name, and other nodes by identity', () => {
    const inner = k.exp(k.column('x'));
    const own = k.independent(x);
    const slopes = [d(k.square(inner), x), d(k.mul(inner, k.exp(x)), inner), d(k.mul(own, x), own), d(y, x)];
    expect(at(slopes, { x: 1, y: 5 })).toEqual(near([2 * Math.E ** 2, Math.E, 1, 0]));
  });

  it('keeps an intermediate node, to differentiate by it later', () => {
    const inner = k.sin(x);
    expect(at([d(d(k.mul(k.square(inner), x), x), inner)], { x: 1 })).toEqual(
      near([2 * Math.cos(1) + 2 * Math.sin(1)]),
    );
  });

  it("works inside a loop's body, by its state and through an inner loop", () => {
    const cube = (z) => k.loop({ count: 3, state: 1, step: (product) => k.mul(product, z) });
    const newton = (z) => k.sub(z, k.div(k.sub(cube(z), x), d(cube(z), z)));
    const root = k.loop({ count: 12, state: 1, step: newton });
    expect(at([root, d(root, x)], { x: 8 })).toEqual(near([2, 1 / 12]));
  });

  it('moves a whole lookup table', () => {
    const sum = k.loop({
      count: 3,
      state: 0,
      step: (total, i) => k.add(total, k.square(k.lookup('rates', i))),
    });
    expect(at([d(sum, k.lookup('rates', k.iota(4)))], { rates: [1, 2, 3, 4] })).toEqual([12]);
  });

  it('stops at stopGradient', () => {
    expect(at([d(k.mul(x, k.stopGradient(k.square(x))), x)], { x: 3 })).toEqual([9]);
  });

  it('counts a tie once', () => {
    const ties = [
      k.max(x, x),
      k.min(x, k.abs(x)),
      k.largest(k.stack([x, 1, x])),
      k.smallest(k.broadcast(x, 4)),
    ];
    expect(
      at(
        ties.map((tie) => d(tie, x)),
        { x: 2 },
      ),
    ).toEqual([1, 1, 1, 1]);
  });

  const floored = k.max(x, 0);
  const flat = {
    'a root of a floor': k.sqrt(floored),
    'a root of a scaled floor': k.sqrt(k.mul(k.max(0, x), p)),
    'a power of a floor': k.pow(floored, p),
    'a reciprocal of a floor': k.exp(k.div(-1, floored)),
    'an unused logarithm': k.select(k.gt(x, 0), k.mul(p, k.sqrt(k.log(x))), 1),
    'an unused division': k.select(k.le(x, 0), 1, k.div(p, k.mul(x, floored))),
    'an unused scalar among vectors': k.sum(k.select(k.gt(k.stack([x, x]), 0), k.mul(p, k.log(x)), 0)),
    'an unused loop': k.select(
      k.gt(x, 0),
      k.loop({ count: 3, state: x, step: (z) => k.mul(p, k.log(z)) }),
      0,
    ),
    'a value unused in a loop': k.loop({
      count: 3,
      state: 0,
      step: (z) => k.select(k.gt(x, 0), k.mul(k.add(z, p), k.log(x)), z),
    }),
    'a state unused in a loop': k.loop({
      count: 3,
      state: [x, 0],
      step: ([z, total]) => [k.mul(p, k.log(z)), k.select(k.gt(z, 0), k.add(total, z), total)],
    })[1],
    'a skipped branch': k.when(k.gt(x, 0), k.mul(p, k.log(x)), k.sqrt, 0),
    'an unused fallback': k.when(k.le(x, 0), y, k.sin, k.mul(p, k.log(x))),
    'a finished loop': k.loop({
      count: 4,
      state: -1,
      while: (z) => k.gt(z, 0),
      step: (z) => k.mul(p, k.log(k.mul(x, z))),
    }),
  };
  it.each(Object.entries(flat))('finds %s flat, not NaN', (_name, output) => {
    const slopes = [d(output, x), d(output, p), d(d(output, x), x), d(d(output, x), p)];
    for (const value of [-1, 0]) expect(at(slopes, { x: value, y: 1, p: 0.5 })).toEqual(near([0, 0, 0, 0]));
  });

  it('differentiates x^y at 0', () => {
    const slopes = [d(k.pow(x, y), x), d(d(k.pow(x, y), x), x), d(k.pow(x, y), y)];
    expect([1, 2, 2.5].map((n) => at(slopes, { x: 0, y: n }))).toEqual([
      near([1, 0, 0]),
      near([0, 2, 0]),
      near([0, 0, 0]),
    ]);
  });

  it('keeps a NaN that is in the result', () => {
    expect(at([d(k.sqrt(x), x)], { x: -1 })).toEqual([NaN]);
  });

  it('takes the derivatives of a root from its equation, with no tape', () => {
    const residual = (z) => k.sub(k.mul(z, k.exp(z)), x);
    const [low] = k.loop({
      count: k.intParameter('limit'),
      state: [0, x],
      while: ([a, b]) => k.gt(k.sub(b, a), 1e-15),
      step: ([a, b]) => {
        const middle = k.mul(0.5, k.add(a, b));
        const above = k.gt(residual(middle), 0);
        return [k.select(above, a, middle), k.select(above, middle, b)];
      },
    });
    const w = k.implicitRoot(residual, low, { order: 3 });
    const all = [w, d(w, x), d(d(w, x), x), d(d(d(w, x), x), x)];
    const e = Math.E;
    expect(at(all, { x: e, limit: 100 })).toEqual(
      near([1, 1 / (2 * e), -3 / (8 * e ** 2), 19 / (32 * e ** 3)]),
    );
    expect([count(nodesOf(all), 'loop'), tapeSize(nodesOf(all))]).toEqual([1, 0]);
    expect(k.discontinuities(w, x)).toEqual([]);
  });

  it('refuses inputs that have no derivative', () => {
    expect(() => d(x, k.constant(2))).toThrow(/by a constant/);
    expect(() => d(x, k.row())).toThrow(/by an integer/);
    expect(() => d(k.sum(k.column('x', 3)), x)).toThrow(/"x" is used with lengths/);
    expect(() => d(k.bits.xor(x, -0), x)).toThrow(/bitXor has no derivative/);
    let inner;
    const last = k.loop({ count: 2, state: x, step: (z) => (inner = k.sin(z)) });
    expect(() => d(last, inner)).toThrow(/inside a loop/);
  });
});

describe('forward derivatives', () => {
  it('share one loop, and carry tangents only for the states that move', () => {
    const state = k.loop({ count: 5, state: [x, y], step: ([a, b]) => [k.sin(a), k.mul(a, b)] });
    const { value, derivatives } = k.forwardDerivatives(state, [x, y, p]);
    const loops = nodesOf([...value, ...derivatives.flat()]).filter(({ op }) => op === 'loop');
    expect(loops.map(({ args }) => args.length / 2 - 1)).toEqual([2 + 2 + 1]);
  });

  it('move several inputs at their own rates', () => {
    const v = k.column('v', 2);
    const slope = k.derivative(k.mul(x, v), [
      [x, p],
      [v, k.stack([1, 10])],
    ]);
    expect(at([slope], { x: 2, p: 3, v: [5, 7] })).toEqual([17, 41]);
  });
});

describe('reverse derivatives', () => {
  const assets = 10;
  const [spots, volatilities, factor] = [
    k.parameter('spots', assets),
    k.parameter('volatilities', assets),
    k.parameter('factor', assets ** 2),
  ];

  function basket(dates, steps) {
    const step = ([logs, stream]) => {
      const [normals, next] = k.drawNormals(stream, assets);
      return [k.add(logs, k.mul(volatilities, k.matVec(factor, normals, { lower: true }))), next];
    };
    const { total } = k.loop({
      count: dates,
      state: { path: [k.log(spots), k.randomStream()], total: 0 },
      step: (before) => {
        const path = k.loop({ count: steps, state: before.path, step });
        return { path, total: k.add(before.total, k.mean(k.exp(path[0]))) };
      },
    });
    return k.max(k.sub(k.div(total, dates), 100), 0);
  }

  function greeks(price) {
    const { value, gradient } = k.gradient(price, [spots, volatilities]);
    return [value, ...gradient];
  }

  it('draw and exponentiate once, and tape two values for each asset and date', () => {
    for (const steps of [1, 3]) {
      const nodes = nodesOf(greeks(basket(52, steps)));
      expect([count(nodes, 'coarseLog'), count(nodes, 'exp'), count(nodes, 'matVec')]).toEqual([1, 1, 1]);
      expect(tapeSize(nodes)).toBe(52 * assets * (1 + steps) + assets);
    }
  });

  it.each([
    [4000, 1],
    [1, 4000],
    [70, 70],
  ])(
    'bound the memory for %i dates of %i steps',
    (dates, steps) => {
      const price = basket(dates, steps);
      const all = greeks(price);
      expect(tapeSize(nodesOf(all))).toBeLessThan(4000);
      const values = {
        ...k.seedParameters(1),
        spots: Array(assets).fill(200),
        volatilities: Array(assets).fill(0.2),
        factor: Array(assets ** 2).fill(0.005),
      };
      const expected = at(k.forwardDerivatives(price, [spots, volatilities]).derivatives, values);
      expect(at(all.slice(1).map(k.sum), values)).toEqual(near(expected, 8));
    },
    60_000,
  );

  it('read a state and its next value from one tape', () => {
    const last = k.loop({ count: 20, state: x, step: (z) => k.tanh(k.mul(p, z)) });
    const nodes = nodesOf(k.gradient(last, [x, p]).gradient);
    expect([tapeSize(nodes), count(nodes, 'tanh')]).toEqual([21, 1]);
  });

  it.each(['directly', 'in an inner loop'])(
    'undo the writes to a history made %s, and never copy it',
    (how) => {
      const steps = 60;
      const weights = k.parameter('weights', steps);
      const write = (past, i) => k.scatter(past, i, k.sin(k.add(x, k.dot(past, weights))));
      const inPairs = (past, i) =>
        k.loop({ count: 2, state: past, step: (inner, j) => write(inner, k.add(i, i, j)) });
      const state = k.broadcast(0, steps);
      const output = k.sum(
        k.loop(
          how === 'directly'
            ? { count: steps, state, step: write }
            : { count: steps / 2, state, step: inPairs },
        ),
      );
      const { gradient } = k.gradient(output, weights);
      expect(tapeSize(nodesOf([gradient]))).toBeLessThanOrEqual(6 * steps);
      const values = { x: 0.3, weights: Array.from({ length: steps }, (_, i) => 0.1 * Math.cos(i)) };
      expect(at([k.sum(gradient)], values)).toEqual(near(at([k.derivative(output, weights)], values)));
    },
  );

  it('add to the adjoint of a gathered vector in place, through nested loops', () => {
    const table = k.parameter('table', 1000);
    const inner = (z, i) =>
      k.loop({ count: 4, state: z, step: (w, j) => k.mul(w, k.gather(table, k.add(i, j))) });
    const { gradient } = k.gradient(k.loop({ count: 5, state: x, step: inner }), table);
    const long = nodesOf([gradient]).filter(({ length }) => length === 1000);
    expect(new Set(long.map(({ op }) => op))).toEqual(
      new Set(['parameter', 'broadcast', 'state', 'scatterAdd', 'result']),
    );
  });

  it('need a bound on a count only for a tape', () => {
    const repeat = (step) => k.loop({ count: k.intParameter('n'), state: x, step });
    expect(() => k.gradient(repeat(k.sin), x)).toThrow(/intParameter\(name, \{ max \}\)/);
    expect(
      at(
        [
          k.gradient(
            repeat((z) => k.add(z, z)),
            x,
          ).gradient,
        ],
        { x: 1, n: 10 },
      ),
    ).toEqual([1024]);
  });

  it('weigh several outputs, and carry along those of weight 0', () => {
    const outputs = k.loop({
      count: 2,
      state: { a: x, b: y },
      step: ({ a, b }) => ({ a: k.square(a), b: k.mul(a, b) }),
    });
    const { value, gradient } = k.reverseDerivatives(outputs, { b: 0, a: p }, { x, y });
    const all = [value.a, value.b, gradient.x, gradient.y];
    expect(at(all, { x: 2, y: 3, p: 10 })).toEqual([16, 24, 320, 0]);
    expect(count(nodesOf(all), 'loop')).toBe(2);
    expect(() => k.gradient(k.stack([x, y]), x)).toThrow(/one number/);
  });
});

describe('discontinuities', () => {
  const found = (output, inputs) => k.discontinuities(output, inputs).map(({ op }) => op);
  const path = (step) => k.loop({ count: 5, state: { spot: x, alive: 1 }, step });

  it('finds the jumps that move with an input, through loops too', () => {
    const barrier = path(({ spot, alive }) => ({
      spot: k.mul(spot, p),
      alive: k.select(k.lt(spot, 80), 0, alive),
    }));
    expect(found(barrier.alive, p)).toEqual(['lt']);
    expect(found(barrier.spot, p)).toEqual([]);
    expect(found(k.add(k.floor(x), k.lookup('table', x), k.round(y)), x)).toEqual(['floor', 'toInt']);
    expect(found(k.loop({ count: 9, state: x, while: (z) => k.le(z, 1), step: k.exp }), x)).toEqual(['le']);
  });

  it('finds a step that is written as a quotient', () => {
    const foundIn = (text) => found(k.formula(text, { x, y }), x);
    for (const text of [
      'abs(x - 9) / (x - 9)',
      '(9 - x) / (2 * abs(x - 9))',
      '5 * max(x - 9, 0) / abs(x - 9)',
    ]) {
      expect(foundIn(text)).toEqual(['lt']);
    }
    for (const text of ['max(x - 9, 0) / x', 'max(x, 9) / x', 'x * abs(y) / y'])
      expect(foundIn(text)).toEqual([]);
  });

  it('passes a kink, but not its derivative', () => {
    const call = k.max(k.sub(x, 100), 0);
    expect(found(call, x)).toEqual([]);
    expect(found(k.derivative(call, x), x)).toEqual(['lt']);
  });
});
