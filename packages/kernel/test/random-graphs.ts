// Seeded random formulas that use every kind of operation. Values stay moderate, so results can be compared.
import * as k from '@kolmo/kernel';

function generator(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

const positive = (x) => k.add(k.square(x), 0.5);

const unary = [
  k.neg,
  k.abs,
  k.sin,
  k.cos,
  k.tanh,
  (x) => k.exp(k.sin(x)),
  (x) => k.expm1(k.cos(x)),
  (x) => k.log(positive(x)),
  (x) => k.log1p(k.square(x)),
  (x) => k.sqrt(positive(x)),
  (x) => k.sqrt(k.max(k.sub(x, 0.123), 0)),
  (x) => k.select(k.gt(x, 0.234), k.log(x), k.mul(x, 0.7)),
  (x) => k.add(k.mul(0.1, k.floor(k.add(x, 0.345))), x),
  (x) => k.mul(k.cos(k.round(k.add(x, 0.456))), x),
];

const special = [
  k.erf,
  k.erfc,
  k.normalCdf,
  (x) => k.erfcx(k.sin(x)),
  (x) => k.normalQuantile(k.add(0.5, k.mul(0.4, k.sin(x)))),
];

const binary = [
  k.add,
  k.sub,
  k.min,
  k.max,
  (a, b) => k.mul(a, k.sin(b)),
  (a, b) => k.add(k.mul(k.tanh(a), b), 0.3),
  (a, b) => k.div(a, positive(b)),
  (a, b) => k.pow(k.add(1.5, k.sin(a)), k.cos(b)),
  (a, b) => k.atan2(a, positive(b)),
];

/**
 * `outputs` are formulas of `inputs`. Run them with `parameters` and `columns(rows)`, or evaluate one row on
 * `valuesAt(row)`. `size` is the number of operations at the top, and `depth` how far loops nest. With
 * `differentiable: false` there are also stopped gradients and bit operations on reals.
 */
export function randomGraph(
  seed,
  { size = 14, depth = 2, differentiable = true, specialFunctions = true } = {},
) {
  const random = generator(seed);
  const below = (n) => Math.floor(random() * n);
  const pick = (list) => list[below(list.length)];
  /** Favours the newest values, so that formulas grow deep. */
  const recent = (list) => list[list.length - 1 - Math.floor(random() ** 2.5 * list.length)];
  const numbers = (n, next = random) => Array.from({ length: n }, () => 3 * next() - 1.5);
  const [short, long] = [2 + below(2), pick([4, 5, 9, 33])];

  const shared = { a: 0, b: 0, u: short, w: long, square: short * short, wide: short * long };
  const perRow = { x: 0, y: 0, z: short };
  const declare = (make, lengths) => Object.entries(lengths).map(([name, n]) => make(name, n || undefined));
  const [a, b, u, w, square, wide] = declare(k.parameter, shared);
  const columns = declare(k.column, perRow);
  const draw = (lengths, next) =>
    Object.fromEntries(Object.entries(lengths).map(([name, n]) => [name, numbers(n || 1, next)]));
  const parameters = { ...draw(shared, random), table: numbers(6), counts: [2, 0, 3, 1], n: 1 + below(5) };

  const anyLength = () => pick([0, 0, short, short, long]);
  const exactly = (scope, length) => recent(scope.reals.filter((x) => x.length === length));
  const fitting = (scope, length) => exactly(scope, random() < 0.7 ? length : 0);
  const vector = (scope) => exactly(scope, pick([short, long]));

  function integer(scope) {
    const [i, j] = [recent(scope.ints), pick(scope.ints)];
    return pick([
      () => k.add(i, j),
      () => k.sub(k.mul(i, 3), j),
      () => k.max(k.neg(i), k.min(j, 2)),
      () => k.toInt(k.add(k.mul(2, k.sin(exactly(scope, 0))), 2.345)),
      () => k.bits.xor(k.bits.shiftLeft(i, 2), k.bits.or(j, 1)),
      () => k.bits.shiftRight(k.bits.rotateLeft(k.mul(k.add(i, 1), 0x2c1b3c6d), 7), 29),
      () => k.select(condition(scope, 0), i, j),
    ])();
  }

  /** One past the end now and then, which reads the last element. */
  const position = (scope, length) => k.min(k.bits.and(recent(scope.ints), 7), length);

  function condition(scope, length) {
    const compare = () =>
      pick([k.lt, k.ge])(fitting(scope, length), k.add(fitting(scope, length), 0.01 + random()));
    return pick([
      compare,
      compare,
      () => pick([k.and, k.or])(compare(), k.not(compare())),
      () => pick([k.eq, k.ne, k.le])(k.bits.and(recent(scope.ints), 1), 0),
    ])();
  }

  function written(scope, target) {
    const start = k.min(k.bits.and(recent(scope.ints), 3), target.length - short);
    const repeated = k.bits.and(k.add(k.iota(long), recent(scope.ints)), 1);
    return pick([
      () => k.scatter(target, position(scope, target.length), k.sin(exactly(scope, 0))),
      () => k.scatter(target, k.add(start, k.iota(short)), k.sin(fitting(scope, short))),
      () => k.scatterAdd(target, position(scope, target.length), k.sin(exactly(scope, 0))),
      () => k.scatterAdd(target, repeated, k.mul(0.2, k.sin(fitting(scope, long)))),
    ])();
  }

  /** `history` after a write, or after a loop of writes that each read all of it. */
  function kept(scope, history, levels) {
    if (levels === 0 || random() < 0.6) return written(scope, history);
    const limit = 1.5 * random() - 0.5;
    return k.loop({
      count: k.min(k.add(pick(scope.counters), 1), 2),
      state: history,
      while: random() < 0.4 ? (past) => k.lt(k.mean(past), limit) : undefined,
      step: (past, index) => {
        const reals = [...scope.reals, k.dot(past, exactly(scope, long))];
        return kept({ ...scope, reals, ints: [...scope.ints, index] }, past, levels - 1);
      },
    });
  }

  function operation(scope) {
    const length = anyLength();
    const [x, y] = [exactly(scope, length), fitting(scope, length)];
    const source = vector(scope);
    const matrix = (given) => (random() < 0.5 ? given : k.sin(k.mul(given, exactly(scope, 0))));
    const elementwise = [
      () => pick(unary)(x),
      () => pick(specialFunctions ? special : unary)(x),
      () => pick(binary)(x, y),
      () => pick(binary)(y, x),
      () => pick(binary)(x, pick(scope.reals.filter((other) => other.length === length))),
      () => k.select(condition(scope, length), x, y),
    ];
    const others = [
      () => k.add(x, k.mul(0.1, k.toReal(k.bits.and(recent(scope.ints), 3)))),
      () => k.mul(x, k.lookup('table', position(scope, 6))),
      () => k.lookup('table', k.add(position(scope, 3), k.iota(short))),
      () => k.gather(source, position(scope, source.length)),
      () => k.gather(source, below(source.length)),
      () => k.slice(exactly(scope, long), position(scope, 2), short),
      () => k.gather(source, k.toInt(k.add(k.mul(1.4, k.sin(vector(scope))), 1.456))),
      () => k.stack(Array.from({ length: short }, () => exactly(scope, 0))),
      () => k.broadcast(exactly(scope, 0), pick([short, long])),
      () => pick([k.mean, k.largest, k.smallest])(source),
      () => k.tanh(k.dot(source, exactly(scope, source.length))),
      () => written(scope, source),
      () =>
        k.matVec(matrix(square), k.sin(exactly(scope, short)), {
          lower: random() < 0.5,
          transposed: random() < 0.5,
        }),
      () => k.matVec(matrix(wide), k.sin(source), { transposed: random() < 0.5 }),
    ];
    const flat = [
      () => k.stopGradient(x),
      () => k.bits.xor(x, k.bits.and(k.add(y, 0.567), -0)),
      () => k.bits.or(x, -0),
    ];
    return pick(
      pick(differentiable ? [elementwise, others] : [elementwise, others, elementwise, others, flat]),
    )();
  }

  function repeated(scope, levels) {
    const count = pick([
      () => 1 + below(5),
      () => k.intParameter('n', { max: 6 }),
      () => k.min(k.toInt(k.lookup('counts', pick(scope.counters))), 3),
      () => k.min(k.add(pick(scope.counters), 1), 4),
    ])();
    const [length, limit, swaps] = [anyLength(), 0.3 + 2 * random(), random() < 0.4];
    const state = {
      pair: [exactly(scope, length), exactly(scope, length)],
      other: random() < 0.3 ? 0.25 : exactly(scope, anyLength()),
      history: random() < 0.5 ? k.broadcast(0.5, long) : exactly(scope, long),
      sum: 0,
      integer: recent(scope.ints),
    };
    const result = k.loop({
      count,
      state,
      while: random() < 0.3 ? ({ sum }) => k.lt(sum, limit) : undefined,
      step: ({ pair, other, history, sum, integer: whole }, index) => {
        const inner = {
          reals: [...scope.reals, sum, history, other, ...pair],
          ints: [...scope.ints, whole, index],
          counters: [...scope.counters, index],
        };
        grow(inner, 3 + below(size / 2), levels - 1);
        const moved = (x) => k.add(k.mul(0.6, x), k.sin(fitting(inner, x.length)));
        return {
          pair: swaps
            ? [pair[1], pick([pair[0], moved(pair[0])])]
            : [moved(pair[0]), k.tanh(fitting(inner, length))],
          other: random() < 0.2 ? other : moved(other),
          history: kept(inner, history, levels - 1),
          sum: k.add(sum, k.square(k.cos(k.mean(inner.reals.at(-1))))),
          integer: integer(inner),
        };
      },
    });
    scope.ints.push(result.integer);
    return [result.history, result.other, ...result.pair, result.sum].filter(() => random() < 0.8);
  }

  function rare(scope, levels) {
    const otherwise = [exactly(scope, anyLength()), 0.5];
    const branch = (inputs) => {
      const inner = { ...scope, reals: [...scope.reals, ...inputs], ints: [...scope.ints] };
      grow(inner, 2 + below(4), levels - 1);
      return [fitting(inner, otherwise[0].length), k.mean(inner.reals.at(-1))];
    };
    return k.when(condition(scope, 0), [exactly(scope, 0), vector(scope)], branch, otherwise);
  }

  function grow(scope, steps, levels) {
    for (let step = 0; step < steps; step++) {
      const kind = random();
      if (levels > 0 && kind < 0.16) scope.reals.push(...repeated(scope, levels));
      else if (levels > 0 && kind < 0.21) scope.reals.push(...rare(scope, levels));
      else if (kind > 0.88) scope.ints.push(integer(scope));
      else scope.reals.push(operation(scope));
    }
  }

  const top = {
    reals: [w, u, b, ...columns, a],
    ints: [k.row(), k.intParameter('n', { max: 6 })],
    counters: [k.toInt(2)],
  };
  const given = top.reals.length;
  grow(top, size, depth);
  const rowValues = (row) => draw(perRow, generator(seed * 7919 + row + 1));
  const made = top.reals.slice(given);
  return {
    outputs: [k.add(a, ...made.map((x, n) => k.mul(Math.cos(n), k.mean(x)))), top.reals.at(-1), vector(top)],
    inputs: [a, b, u, w, square, wide, ...columns, k.lookup('table', k.iota(6))],
    parameters,
    columns(rows) {
      const all = Array.from({ length: rows }, (_, row) => rowValues(row));
      return Object.fromEntries(Object.keys(perRow).map((name) => [name, all.flatMap((one) => one[name])]));
    },
    valuesAt: (row) => ({ ...parameters, ...rowValues(row) }),
  };
}
