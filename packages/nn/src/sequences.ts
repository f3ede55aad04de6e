import { add, broadcast, div, dot, exp, loop, lt, matVec, max, mul, select, slice } from '@kolmo/kernel';
import { stopGradient, sub, tanh, type Expr, type Value } from '@kolmo/kernel';
import { sigmoid } from './activations.js';
import type { Attention, Lstm } from './parts.js';
import { filled, inputVector, matrix, type Declare, type Input } from './tensor.js';

export interface Sequence {
  /** Steps, the same on all rows. */
  readonly count: Value;
  /** This row's own length, if it is padded to `count`. The padding must be finite, and has no effect. */
  readonly length?: Value;
  readonly at: (index: Expr) => Input;
}

export interface LstmState {
  readonly hidden: Expr;
  readonly cell: Expr;
}

export interface BoundLstm {
  /** Zeros. */
  readonly start: LstmState;
  /** One step, for a loop of your own. */
  readonly step: (state: LstmState, input: Input) => LstmState;
  /** The state after the last element. */
  readonly over: (sequence: Sequence) => LstmState;
}

const FORGET_GATE = 1;
/** Below any score, yet finite in float32. */
const NO_SCORE = -1e30;

/** The gates are in PyTorch's order: input, forget, candidate, output. */
export function bindLstm(name: string, { inputs, units }: Lstm, declare: Declare): BoundLstm {
  const weights = declare(matrix('weights', 4 * units, inputs, Math.sqrt(6 / (inputs + units))))();
  const recurrent = declare(matrix('recurrent', 4 * units, units, 1 / Math.sqrt(units)))();
  // An open forget gate lets early gradients reach far back.
  const bias = declare({
    ...filled('bias', 4 * units, 0),
    start: (_, k) => +(Math.floor(k / units) === FORGET_GATE),
  })();
  const start = { hidden: broadcast(0, units), cell: broadcast(0, units) };
  const step: BoundLstm['step'] = (state, input) => {
    const gates = add(
      matVec(weights, inputVector(name, input, inputs)),
      matVec(recurrent, state.hidden),
      bias,
    );
    const [write, keep, candidate, read] = [0, 1, 2, 3].map((k) => slice(gates, k * units, units));
    const cell = add(mul(sigmoid(keep), state.cell), mul(sigmoid(write), tanh(candidate)));
    return { hidden: mul(sigmoid(read), tanh(cell)), cell };
  };
  const over: BoundLstm['over'] = ({ count, length, at }) =>
    loop({
      count,
      state: start,
      step(state, index) {
        const next = step(state, at(index));
        if (length === undefined) return next;
        const isLive = lt(index, length);
        return {
          hidden: select(isLive, next.hidden, state.hidden),
          cell: select(isLive, next.cell, state.cell),
        };
      },
    });
  return { start, step, over };
}

/** The mean of the elements x under the softmax of query · tanh(W x + b), in one pass. It is zero for no elements. */
export function bindAttention(
  name: string,
  { inputs, units }: Attention,
  declare: Declare,
): (sequence: Sequence) => Expr {
  const weights = declare(matrix('weights', units, inputs))();
  const bias = declare(filled('bias', units, 0))();
  const query = declare(matrix('query', 1, units))();
  return ({ count, length = count, at }) => {
    const pooled = loop({
      count,
      state: { top: NO_SCORE, total: 0, sum: broadcast(0, inputs) },
      step(state, index) {
        const x = inputVector(name, at(index), inputs);
        const isLive = lt(index, length);
        const score = select(isLive, dot(query, tanh(add(matVec(weights, x), bias))), NO_SCORE);
        // The result does not depend on which score the others are measured from.
        const top = stopGradient(max(state.top, score));
        const [kept, weight] = [exp(sub(state.top, top)), select(isLive, exp(sub(score, top)), 0)];
        return {
          top,
          total: add(mul(kept, state.total), weight),
          sum: add(mul(kept, state.sum), mul(weight, x)),
        };
      },
    });
    return div(pooled.sum, select(lt(0, pooled.total), pooled.total, 1));
  };
}
