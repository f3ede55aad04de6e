// Turns parts into functions on formulas. Each tensor is one kernel parameter, which holds all of its copies.
import { gather, max, min, mul, parameter, slice, toInt, type Expr, type Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings, oneOf, wholeNumber } from '@kolmo/kernel/settings';
import { bindLayers, type Training } from './layers.js';
import type { Attention, Embedding, Lstm, Network, Part, Parts, Variable } from './parts.js';
import { bindAttention, bindLstm, type BoundLstm, type Sequence } from './sequences.js';
import {
  inputVector,
  matrix,
  MAX_UNITS,
  sizeOf,
  type Declare,
  type Input,
  type TensorSpec,
} from './tensor.js';

/** `step` is the index of the loop that the call is in. It picks among `copies`, and gives dropout fresh masks. */
export type BoundNetwork = (input: Input, step?: Value) => Expr;

export type BoundPart<P extends Part> = P extends Network
  ? BoundNetwork
  : P extends Variable
    ? Expr
    : P extends Embedding
      ? (item: Value) => Expr
      : P extends Lstm
        ? BoundLstm
        : (sequence: Sequence) => Expr;

export type Bound<P extends Parts> = { readonly [Name in keyof P]: BoundPart<P[Name]> };

/** A tensor's place in the flat vector. Its copies lie one after another. */
export interface Slot extends TensorSpec {
  readonly part: string;
  readonly copies: number;
  readonly offset: number;
  readonly length: number;
  /** Its part's multiple of the learning rate. */
  readonly rate: number;
}

export const DEFAULT_PREFIX = 'nn';
const MAX_WEIGHTS = 2 ** 24;

type Binder<P extends Part> = (name: string, part: P, declare: Declare, training?: Training) => BoundPart<P>;

/** One of the runs of `size` numbers in a vector. A computed position outside means the nearest one. */
function pieceOf(all: Expr, size: number, position: Value, field: string): Expr {
  const last = all.length / size - 1;
  const at = toInt(position);
  if (typeof position === 'number') wholeNumber(field, position, 0, last);
  const count = at.op === 'index' && at.args[0].op === 'constant' ? at.args[0].value! : 0;
  if (count > last + 1) refuse(field, `must be below ${last + 1}, but its loop takes ${count} steps`);
  // The compiler needs to know that the slice is inside to make its product fast.
  return slice(all, mul(min(max(at, toInt(0)), toInt(last)), toInt(size)), size);
}

function checkSizes(name: string, part: Lstm | Attention | Embedding, first: 'inputs' | 'count'): void {
  checkSettings(name, part, ['type', 'rate', first, 'units']);
  for (const field of [first, 'units'])
    wholeNumber(`${name}.${field}`, (part as unknown as Record<string, number>)[field], 1, MAX_UNITS);
}

const BINDERS: { readonly [Type in Part['type']]: Binder<Extract<Part, { type: Type }>> } = {
  network(name, part, declare, training) {
    checkSettings(name, part, ['type', 'rate', 'copies', 'inputs', 'layers', 'scalar']);
    const inputs = wholeNumber(`${name}.inputs`, part.inputs, 1, MAX_UNITS);
    const layers = bindLayers(part.layers, inputs, declare);
    if (part.scalar && layers.width !== 1)
      refuse(name, `is scalar, so it must end in 1 unit, got ${layers.width}`);
    return (input, step) => {
      if (step === undefined && (part.copies ?? 1) > 1)
        refuse(name, `has ${part.copies} copies, so give the step after the input`);
      const output = layers.apply(inputVector(name, input, inputs), step, training);
      return part.scalar ? gather(output, 0) : output;
    };
  },
  variable(name, part, declare) {
    checkSettings(name, part, ['type', 'rate', 'length', 'start', 'lower', 'upper']);
    const { length, start = 0, lower = -Infinity, upper = Infinity } = part;
    const shape = length === undefined ? [] : [wholeNumber(`${name}.length`, length, 1, MAX_WEIGHTS)];
    const starts = typeof start === 'number' ? [start] : Array.from(start);
    if (typeof start !== 'number' && starts.length !== sizeOf(shape))
      refuse(`${name}.start`, `needs ${sizeOf(shape)} numbers, got ${starts.length}`);
    for (const value of starts) {
      if (!(Number.isFinite(value) && value >= (lower ?? -Infinity) && value <= (upper ?? Infinity)))
        refuse(`${name}.start`, `must be a finite number in [${lower}, ${upper}], got ${quote(value)}`);
    }
    // JSON saves an infinite bound as null.
    const bounds = { lower: lower ?? -Infinity, upper: upper ?? Infinity };
    return declare({ name: 'value', shape, start: (_, k) => starts[k % starts.length], ...bounds })();
  },
  embedding(name, part, declare) {
    checkSizes(name, part, 'count');
    const table = declare(matrix('table', part.count, part.units, Math.sqrt(3 / part.units)))();
    return (item) => pieceOf(table, part.units, item, `${name}'s item`);
  },
  lstm(name, part, declare) {
    checkSizes(name, part, 'inputs');
    return bindLstm(name, part, declare);
  },
  attention(name, part, declare) {
    checkSizes(name, part, 'inputs');
    return bindAttention(name, part, declare);
  },
};

export const parameterOf = ({ name, shape, length }: Slot, prefix: string = DEFAULT_PREFIX): Expr =>
  parameter(`${prefix}.${name}`, shape.length === 0 ? undefined : length);

export function bindParts<P extends Parts>(
  parts: P,
  prefix: string,
  training?: Training,
): { bound: Bound<P>; slots: Slot[]; size: number } {
  if (typeof parts !== 'object' || parts === null || typeof parts.type === 'string')
    refuse('parts', 'must name each part, like { price: mlp({ inputs: 2, hidden: [16] }) }');
  const slots: Slot[] = [];
  let size = 0;
  const entries = Object.entries(parts).map(([name, part]) => {
    const type = oneOf(`${name}.type`, part?.type, Object.keys(BINDERS) as Part['type'][]);
    const copies = wholeNumber(`${name}.copies`, (part as Network).copies ?? 1, 1, MAX_UNITS);
    const { rate = 1 } = part;
    if (!(Number.isFinite(rate) && rate >= 0))
      refuse(`${name}.rate`, `must be 0 or more, got ${quote(rate)}`);
    const declare: Declare = (spec) => {
      const each = sizeOf(spec.shape);
      const slot = {
        ...spec,
        name: `${name}.${spec.name}`,
        part: name,
        copies,
        rate,
        offset: size,
        length: copies * each,
      };
      size += slot.length;
      if (size > MAX_WEIGHTS) refuse(name, `takes the model past its limit of ${MAX_WEIGHTS} weights`);
      if (copies > 1 && spec.role === 'statistic')
        refuse(name, 'cannot have both copies and batchNorm; use layerNorm');
      slots.push(slot);
      const all = parameterOf(slot, prefix);
      return (step = 0) => {
        return copies === 1 ? all : pieceOf(all, each, step, `${name}'s step`);
      };
    };
    return [
      name,
      (BINDERS[type] as Binder<Part>)(
        name,
        part,
        declare,
        rate > 0 ? training : training && { ...training, norms: undefined },
      ),
    ];
  });
  return { bound: Object.fromEntries(entries) as Bound<P>, slots, size };
}

/**
 * The parts as functions on formulas, for a kernel of your own or as a fixed target in another loss. Run it with
 * `parametersOf(model, prefix)`. Dropout is off.
 */
export const bind = <P extends Parts>(parts: P, prefix: string = 'model'): Bound<P> =>
  bindParts(parts, prefix).bound;
