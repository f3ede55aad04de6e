// Multilevel Picard iteration (E, Hutzenthaler, Jentzen and Kruse, 2019). With U_0 a constant guess,
//   U_n(t, x) = E[g(X_T)] + ∫ E[f(U_0)] ds + Σ_{0<l<n} ∫ E[f(U_l) − f(U_{l−1})] ds,
// where term l takes M^(n − l) samples: the dearer a term, the smaller it is.
import {
  add,
  broadcast,
  defineKernel,
  discontinuities,
  div,
  drawNormals,
  drawUniform,
  gradient,
} from '@kolmo/kernel';
import {
  independent,
  intParameter,
  loop,
  matVec,
  max,
  mul,
  parameter,
  randomStream,
  select,
  sqrt,
  square,
  sub,
} from '@kolmo/kernel';
import { dot, drawBits, eq, toReal, type Expr, type Kernel, type Value } from '@kolmo/kernel';
import type { Equation } from '../equation.js';
import { drawShare } from '../forward.js';

type Stream = ReturnType<typeof randomStream>;

/** An estimate of Y and Z, or of one of their terms. */
interface Pair {
  readonly y: Expr;
  readonly z: Expr;
}

const HORIZON = parameter('horizon');
/** Never quite zero, since a weight divides by its root. */
const timeLeft = (t: Value): Expr => max(sub(HORIZON, t), 1e-200);

/** A stream of its own for a part of the work, and what is left of the old one. */
function split(stream: Stream): [Stream, Stream] {
  const words: Expr[] = [];
  for (let k = 0; k < 3; k++) [words[k], stream] = drawBits(stream);
  return [randomStream({ stream: words[0], index: words[1], substream: words[2] }), stream];
}

class Picard {
  readonly #zero: Expr;
  /** Whether the terminal value's gradient along a path is an unbiased estimate. */
  readonly #isContinuous: boolean;

  constructor(
    readonly equation: Equation,
    /** Euler steps from any time to a later one. */
    readonly steps: number,
  ) {
    const { forward } = equation;
    const x = parameter('x', forward.dimension);
    this.#zero = broadcast(0, forward.dimension);
    this.#isContinuous = discontinuities([equation.terminal(x), forward.coefficients(0, x)], x).length === 0;
  }

  /** The state after `span`. The first step takes `normals`, and the others draw their own. */
  #path(t: Value, state: Expr, span: Value, normals: Expr, stream: Stream): Expr {
    const { forward } = this.equation;
    const dt = div(span, this.steps);
    const [share, rest] = drawShare(forward.jumpsInTime, stream);
    const first = forward.advance(t, state, dt, mul(sqrt(dt), normals), share);
    if (this.steps === 1) return first;
    return loop({
      count: this.steps - 1,
      state: { state: first, stream: rest },
      step(before, k) {
        const [draws, next] = drawNormals(before.stream, forward.dimension);
        const increments = mul(sqrt(dt), forward.mix(draws));
        return {
          state: forward.advance(add(t, mul(add(toReal(k), 1), dt)), before.state, dt, increments, share),
          stream: next,
        };
      },
    }).state;
  }

  /**
   * The mean of `value` on two paths whose first steps mirror each other, and Z by the Malliavin weight. All later
   * draws are shared, so their noise cancels from Z: squared by a driver, it would be a bias.
   */
  #mirrored(
    t: Value,
    state: Expr,
    span: Value,
    stream: Stream,
    value: (end: Expr, stream: Stream) => Expr,
  ): Pair {
    const { forward } = this.equation;
    const [draws, rest] = drawNormals(stream, forward.dimension);
    const [forPath, forValue] = this.steps > 1 || forward.jumpsInTime ? split(rest) : [rest, rest];
    const normals = forward.mix(draws);
    const { even, odd } = loop({
      count: 2,
      state: { even: 0, odd: 0 },
      step: (sums, side) => {
        const sign = select(eq(side, 0), 1, -1);
        const half = mul(0.5, value(this.#path(t, state, span, mul(sign, normals), forPath), forValue));
        return { even: add(sums.even, half), odd: add(sums.odd, mul(sign, half)) };
      },
    });
    const weight = forward.correlation
      ? matVec(parameter('precision', forward.dimension ** 2), normals)
      : normals;
    return { y: even, z: mul(div(odd, sqrt(div(span, this.steps))), weight) };
  }

  terminalSample(t: Value, state: Expr, stream: Stream): Pair {
    const { forward, terminal } = this.equation;
    const span = timeLeft(t);
    if (!this.#isContinuous)
      return this.#mirrored(t, state, span, stream, (end) => terminal(forward.pointOf(end)));
    const [draws, rest] = drawNormals(stream, forward.dimension);
    const start = independent(state);
    const normals = forward.mix(draws);
    const ends = [1, -1].map((sign) => this.#path(t, start, span, mul(sign, normals), rest));
    const found = gradient(
      mul(0.5, add(...(ends.map((end) => terminal(forward.pointOf(end))) as [Expr, Expr]))),
      start,
    );
    return { y: found.value, z: mul(forward.coefficients(t, state).diffusion, found.gradient) };
  }

  /** One sample of term `level`, at the given share of the time that is left. */
  driverSample(level: number, t: Value, state: Expr, share: Expr, stream: Stream): Pair {
    const { forward, driver } = this.equation;
    const span = timeLeft(t);
    const s = add(t, mul(share, span));
    const found = this.#mirrored(t, state, mul(share, span), stream, (end, inner) => {
      const at = (depth: number): Expr =>
        driver({ t: s, x: forward.pointOf(end), ...this.iterate(depth, s, end, inner) });
      return level === 0 ? at(0) : sub(at(level), at(level - 1));
    });
    return { y: mul(span, found.y), z: mul(span, found.z) };
  }

  /** U_depth, from nested samples. */
  iterate(depth: number, t: Expr, state: Expr, stream: Stream): Pair {
    let total: Pair = { y: depth === 0 ? parameter('guess') : mul(0, t), z: this.#zero };
    for (let level = -1; level < depth && depth > 0; level++) {
      const count = intParameter(`pairs${depth - Math.max(level, 0)}`);
      const size = toReal(count);
      const [own, rest] = split(stream);
      stream = rest;
      const { y, z } = loop({
        count,
        state: { ...total, stream: own },
        step: (before, k) => {
          const [mine, next] = split(before.stream);
          const [uniform, left] = drawUniform(mine);
          // Times are stratified.
          const sample =
            level < 0
              ? this.terminalSample(t, state, mine)
              : this.driverSample(level, t, state, div(add(toReal(k), uniform), size), left);
          const weight = div(1, size);
          return {
            y: add(before.y, mul(weight, sample.y)),
            z: add(before.z, mul(weight, sample.z)),
            stream: next,
          };
        },
      });
      total = { y, z };
    }
    return total;
  }
}

export type TermKernel = Kernel<never, 'y' | 'squares' | 'z' | 'zSquares'>;

const summed = ({ y, z }: Pair): TermKernel => {
  const centred = sub(y, parameter('shift'));
  return defineKernel({ sums: { y: centred, squares: square(centred), z, zSquares: dot(z, z) } });
};

/** A row is one sample of a term of the outermost iterate. Term −1 is the terminal value's. */
export function termKernel(equation: Equation, level: number, steps: number): TermKernel {
  const picard = new Picard(equation, steps);
  const [t, state] = [parameter('t'), parameter('start', equation.forward.dimension)];
  const stream = randomStream({ stream: level + 1 });
  if (level < 0) return summed(picard.terminalSample(t, state, stream));
  const [share, rest] = drawUniform(stream);
  return summed(picard.driverSample(level, t, state, share, rest));
}

/** The end of a path of `span` on twice the steps, and that of the same path on `steps`. */
function pairedEnds({ forward }: Equation, steps: number, span: Expr, draws: Stream): Expr[] {
  const [t, start] = [parameter('t'), parameter('start', forward.dimension)];
  const dt = div(span, 2 * steps);
  const [share, rest] = drawShare(forward.jumpsInTime, draws);
  const { fine, coarse } = loop({
    count: steps,
    state: { fine: start, coarse: start, stream: rest },
    step(before, k) {
      const [first, between] = drawNormals(before.stream, forward.dimension);
      const [second, stream] = drawNormals(between, forward.dimension);
      const [a, b] = [first, second].map((normals) => mul(sqrt(dt), forward.mix(normals)));
      const now = add(t, mul(2, toReal(k), dt));
      return {
        fine: forward.advance(add(now, dt), forward.advance(now, before.fine, dt, a, share), dt, b, share),
        coarse: forward.advance(now, before.coarse, mul(2, dt), add(a, b), share),
        stream,
      };
    },
  });
  return [fine, coarse].map(forward.pointOf);
}

/** A row is the first iterate on twice the steps, less that on `steps`: half the bias of the Euler scheme. */
export function biasKernel(equation: Equation, steps: number): TermKernel {
  const { forward, terminal, driver } = equation;
  const span = timeLeft(parameter('t'));
  const [share, stream] = drawUniform(randomStream({ stream: -1 }));
  const z = broadcast(0, forward.dimension);
  const at = { t: add(parameter('t'), mul(share, span)), y: parameter('guess'), z };
  const paid = pairedEnds(equation, steps, span, stream).map(terminal);
  const earned = pairedEnds(equation, steps, mul(share, span), stream).map((x) => driver({ ...at, x }));
  return summed({ y: add(sub(paid[0], paid[1]), mul(span, sub(earned[0], earned[1]))), z });
}
