// A tape is a vector state that the forward loop fills in place. An inner loop's tapes pass through the loops
// around it and hold all its runs, so that nothing is copied or computed twice.
import { InputError } from '../errors.js';
import { add, gt, max, min, mul, toInt, toReal } from '../graph/arithmetic.js';
import { loopParts, SCALAR, type Expr, type Op, type ValueType } from '../graph/node.js';
import { ANY_INT, rangeOf } from '../graph/range.js';
import { gather, iota, scatter } from '../graph/vectors.js';
import { LoopBuilder, resultOf } from './rebuild.js';

/** The value that a node had at a step. */
export type Playback = (step: Expr) => Expr;

/** Bounds past this only say that the count is an integer. */
const LARGEST_BOUND = 2 ** 30;

/** The most steps that `loop` can take. */
export function stepLimit(loop: Expr, ifUnbounded?: number): number {
  const [, high] = rangeOf(loopParts(loop).count);
  if (high <= LARGEST_BOUND) return Math.max(high, 1);
  if (ifUnbounded) return ifUnbounded;
  throw new InputError(
    'Reverse derivatives need a bound on the count of each loop, to size its tape. ' +
      'Use intParameter(name, { max }), or write the count as min(count, largest).',
  );
}

const positions = (entry: Expr, { length }: Expr): Expr =>
  length === SCALAR ? entry : add(mul(entry, length), iota(length));

/** Conditions are stored as reals. */
const storable = (node: Expr): Expr => (node.type === 'bool' ? toReal(node) : node);

function restored(stored: Expr, node: Expr): Expr {
  if (node.type !== 'int') return node.type === 'bool' ? gt(stored, 0) : stored;
  // Says again what was known of the integer: it may count a loop that needs a tape in turn.
  const [low, high] = rangeOf(node);
  const floored = low === ANY_INT[0] ? stored : max(stored, low);
  return high === ANY_INT[1] ? floored : min(floored, high);
}

export class Recorder {
  /** The number of values on this loop's tapes, and on those that pass through it. */
  size = 0;
  readonly #builder: LoopBuilder;
  readonly #tapes: { readonly state: Expr; readonly deliver: (filled: Expr) => void }[] = [];

  constructor(
    private readonly loop: Expr,
    private readonly replacements: Map<Expr, Expr>,
    private readonly parent?: Recorder,
  ) {
    this.#builder = new LoopBuilder(loopParts(loop).index, loopParts(loop));
  }

  /** A recorder for a loop in this one's body, which adds to any tapes that the loop has been given. */
  inside(loop: Expr): Recorder {
    const given = this.replacements.get(loop);
    return given ? this.inside(given) : new Recorder(loop, this.replacements, this);
  }

  /** How often this loop runs while the outermost one runs once. */
  #runs(): number {
    return this.parent ? this.parent.#runs() * stepLimit(this.parent.loop) : 1;
  }

  #entry(step: Expr, entriesPerRun = stepLimit(this.loop)): Expr {
    return this.parent ? add(mul(this.parent.#entry(this.parent.#builder.index), entriesPerRun), step) : step;
  }

  /** A tape's state here, and a stand-in for the tape once the outermost loop has filled it. */
  #allocate(
    length: number,
    type: ValueType,
    begin = (tape: Expr): Expr => tape,
  ): { state: Expr; filled: Expr } {
    const { parent } = this;
    const leaf = (op: Op): Expr => ({ op, type, length, args: [] });
    const outer = parent ? parent.#allocate(length, type) : { state: leaf('unset'), filled: leaf('column') };
    const state = this.#builder.carry(begin(outer.state));
    const deliver = (result: Expr): void => {
      if (parent) parent.#builder.set(outer.state, result);
      else this.replacements.set(outer.filled, result);
    };
    this.#tapes.push({ state, deliver });
    this.size += length;
    return { state, filled: outer.filled };
  }

  /** Tapes `node`. Given the value that comes `before` its first, that is entry 0 and step k is entry k + 1. */
  record(node: Expr, before?: Expr): Playback {
    const entries = stepLimit(this.loop) + (before ? 1 : 0);
    const at = (step: Expr): Expr => positions(this.#entry(step, entries), node);
    const stored = storable(node);
    const begin = before && ((tape: Expr): Expr => scatter(tape, at(toInt(0)), storable(before)));
    const { state, filled } = this.#allocate(this.#runs() * entries * (node.length || 1), stored.type, begin);
    this.#builder.set(state, scatter(state, at(add(this.#builder.index, before ? 1 : 0)), stored));
    return (step) => {
      const read = gather(filled, at(step));
      return before && node.type === 'int' ? read : restored(read, node);
    };
  }

  /** Replaces the loop by one that also fills the tapes. */
  close(): void {
    if (this.#tapes.length === 0) return;
    const recording = this.#builder.close(loopParts(this.loop).guard);
    this.replacements.set(this.loop, recording);
    for (const { state, deliver } of this.#tapes) deliver(resultOf(recording, state.value!));
  }
}
