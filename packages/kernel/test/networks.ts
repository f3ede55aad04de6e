// Losses of small networks with their gradients by the weights, in the forms that training gives the compiler.
import * as k from '@kolmo/kernel';

const SIZE = 2200;
const [weights, x, y] = [k.parameter('weights', SIZE), k.column('x', 3), k.column('y')];
const steps = k.intParameter('steps', { max: 4 });

export function networkCall(rows, phase = 0) {
  const wave = (length, shift) =>
    Float64Array.from({ length }, (_, i) => Math.sin(phase + shift + 1.7 * i * i));
  return {
    rows,
    parameters: { weights: wave(SIZE, 1).map((value) => value / 3), steps: 3, anywhere: SIZE - 20 },
    columns: { x: wave(3 * rows, 2), y: wave(rows, 3) },
  };
}

/** Dense layers of the given widths, whose weights are a slice of `from`. */
function network(input, widths, start = 0, from = weights, options = {}) {
  let at = 0;
  const take = (length) => k.slice(from, k.add(k.toInt(start), (at += length) - length), length);
  return widths.reduce(
    (h, width) => k.tanh(k.add(k.matVec(take(width * h.length), h, options), take(width))),
    input,
  );
}

const errorOf = (output) => k.sum(k.square(k.sub(output, y)));

function trained(loss, options) {
  const { value, gradient } = k.gradient(loss, weights, options);
  return [value, gradient];
}

const unrolled = (step, options) => k.loop({ count: steps, state: x, step, ...options });

export const networkCases = {
  'a network of odd widths': () => trained(errorOf(network(x, [19, 14, 1]))),
  'a wide network': () => trained(errorOf(network(x, [70, 26, 2], 0, weights, { transposed: true }))),
  'a network used at every step': () => trained(errorOf(unrolled((h) => k.add(h, network(h, [17, 3]))))),
  'a network for each step': () =>
    trained(errorOf(unrolled((h, i) => network(h, [13, 3], 0, k.slice(weights, k.mul(i, 100), 100))))),
  'a loop that rows leave, in a loop without flat tapes': () => {
    const inner = (h) =>
      unrolled((g) => network(g, [9, 3], 5), { state: h, while: (g) => k.gt(k.sum(g), -0.2) });
    return trained(errorOf(k.loop({ count: 2, state: x, step: inner })), { tapeLimit: 10 });
  },
  'a loss on slopes and curvature': () => {
    const slopes = k.gradient(k.sum(network(x, [15, 1])), x).gradient;
    return trained(k.add(errorOf(slopes), k.square(k.sum(k.derivative(slopes, x)))));
  },
  'a branch that hides NaN, scaled and negated': () => {
    const rooted = unrolled((h) => network(k.mul(h, k.sqrt(y)), [13, 3]));
    const [loss, slopes] = trained(k.select(k.gt(y, 0), errorOf(rooted), errorOf(network(x, [2], 40))));
    return [loss, k.div(k.neg(slopes), k.add(3, loss)), k.sub(1, slopes)];
  },
  'embeddings, a penalty and slices that overrun or differ by row': () => {
    const word = k.toInt(k.mul(y, 50));
    const embedded = k.add(x, k.slice(weights, word, 3), k.gather(weights, 7));
    const chosen = network(embedded, [13], k.select(k.lt(y, 0), k.toInt(100), 300));
    const output = network(chosen, [2], k.intParameter('anywhere'));
    return trained(k.add(errorOf(output), k.mul(0.01, k.sum(k.square(weights)))));
  },
  'the size of a gradient': () => {
    const matrix = k.slice(weights, 3, 3 * 14);
    const slopes = k.gradient(errorOf(k.tanh(k.matVec(matrix, x))), matrix).gradient;
    return [...trained(k.sum(k.square(slopes))), k.derivative(slopes, x)];
  },
};
