// Calls that feed one another for many steps, on a device that keeps their numbers in its own memory meanwhile.
import { refuse } from '../errors.js';
import type { Precision } from '../graph/node.js';
import type { Kernel } from '../kernel.js';
import { checkInteger, MAX_ROWS, planCall, type Call, type Plan } from './call.js';
import type { Chain, Copy, Device, Runtime } from './device.js';
import { precisionOf, runtimeOf } from './run.js';

const MOST_VALUES = 2 ** 31;

type Arrays = Readonly<Record<string, Float64Array>>;

/** After each of its calls, a stage copies `length` numbers of one of its outputs or sums into an input of a stage. */
export interface Link {
  readonly result: string;
  /** Default 0. */
  readonly from?: number;
  readonly stage: number;
  /** A real parameter or a column. One that the kernel does not read is passed over. */
  readonly input: string;
  /** Default 0. */
  readonly to?: number;
  readonly length: number;
}

export interface Stage {
  readonly kernel: Kernel;
  readonly precision?: Precision;
  /** The first step's call. */
  readonly call: Omit<Call, 'groupRows'>;
  /** Parameters and columns that change: their values for each later step, one step after another. */
  readonly later?: Arrays;
  readonly links?: readonly Link[];
  /** Arrays to fill with outputs or sums: those of the last step, and those of each step, one after another. */
  readonly last?: Arrays;
  readonly each?: Arrays;
}

interface Span {
  readonly at: number;
  readonly length: number;
}

/** A stage's place in the chain's memory. */
class Placed {
  readonly plan: Plan;
  readonly parametersAt: number;
  readonly columnsAt: number;
  readonly sumsAt: number;
  readonly sent: [number, Float64Array][];
  readonly #results = new Map<string, Span>();

  constructor({ kernel, call }: Stage, reserve: (length: number) => number) {
    const plan = (this.plan = planCall(kernel, call));
    if (plan.rows === 0) refuse('rows', 'must not be 0 in a chain');
    this.sent = [plan.parameters, ...plan.columns].map((values) => [reserve(values.length), values]);
    this.parametersAt = this.sent[0][0];
    this.columnsAt = this.parametersAt + plan.parameters.length;
    const place = (names: object, lengths: readonly number[], rows: number): void =>
      Object.keys(names).forEach((name, k) =>
        this.#results.set(name, { at: reserve(rows * lengths[k]), length: rows * lengths[k] }),
      );
    place(kernel.outputs, plan.shape.outputs, plan.rows);
    this.sumsAt = reserve(0);
    place(kernel.sums, plan.shape.sums, 1);
  }

  result(name: string): Span {
    return this.#results.get(name) ?? refuse(name, 'is no output or sum of its kernel');
  }

  /** Compiled code trusts the ranges of integers, so only `values` that can be checked here may replace one. */
  input(name: string, values?: Float64Array): Span | undefined {
    const input = this.plan.shape.signature.inputs.get(name);
    if (!input) return undefined;
    if (input.kind === 'table' || (input.kind === 'integer' && !values))
      refuse(
        name,
        `is ${input.kind === 'table' ? 'a lookup table' : 'an integer'}, which a chain cannot replace`,
      );
    if (input.kind === 'integer') for (const value of values!) checkInteger(input, value);
    if (input.kind !== 'column') return { at: this.parametersAt + input.position, length: input.size };
    const [at, { length }] = this.sent[1 + input.position];
    return { at, length };
  }
}

function checkLength(name: string, { length }: Float64Array, expected: number): void {
  if (length !== expected) refuse(name, `needs ${expected} values, got ${length}`);
}

function part(name: string, span: Span, start: number, length: number): number {
  checkInteger({ name: `The length of a link of ${name}`, max: span.length }, length);
  checkInteger({ name: `The start of a link of ${name}`, max: span.length - length }, start);
  return span.at + start;
}

/**
 * Runs the stages in order, `steps` times, with no round trip to this machine's memory in between. The device must have
 * `runChain`. It gives the first stage's `runtime`.
 */
export async function runChain(device: Device, stages: readonly Stage[], steps: number): Promise<Runtime> {
  if (!device.runChain)
    refuse('device', `must have memory of its own to run a chain, and ${device.name} has none`);
  checkInteger({ name: 'steps - 1', max: MAX_ROWS }, steps - 1);
  let end = 0;
  const reserve = (length: number): number => (end += length) - length;
  const placed = stages.map((stage) => new Placed(stage, reserve));
  const sent = placed.flatMap((stage) => stage.sent);
  const fetched: [number, Float64Array][] = [];
  const copies = stages.map((): Copy[] => []);

  stages.forEach(({ later = {}, links = [], last = {}, each = {} }, k) => {
    for (const [name, values] of Object.entries(later)) {
      const { at: to, length } = placed[k].input(name, values) ?? {};
      if (to === undefined || length === undefined) continue;
      checkLength(name, values, (steps - 1) * length);
      // The last step copies too, from room that holds nothing.
      const from = reserve(steps * length);
      sent.push([from, values]);
      copies.at(-1)!.push({ from, to, length, fromStride: length, toStride: 0 });
    }
    for (const { result, from = 0, stage, input, to = 0, length } of links) {
      const target = placed[stage].input(input);
      if (!target) continue;
      const ends = {
        from: part(result, placed[k].result(result), from, length),
        to: part(input, target, to, length),
      };
      copies[k].push({ ...ends, length, fromStride: 0, toStride: 0 });
    }
    for (const [name, values] of Object.entries(last)) {
      const { at, length } = placed[k].result(name);
      checkLength(name, values, length);
      fetched.push([at, values]);
    }
    for (const [name, values] of Object.entries(each)) {
      const { at: from, length } = placed[k].result(name);
      checkLength(name, values, steps * length);
      const to = reserve(values.length);
      fetched.push([to, values]);
      copies[k].push({ from, to, length, fromStride: 0, toStride: length });
    }
  });

  if (end > MOST_VALUES)
    refuse('steps', `would make the chain hold ${end} numbers, over its limit of ${MOST_VALUES}`);
  const laidOut: Chain['stages'] = placed.map(({ plan, parametersAt, columnsAt, sumsAt }, k) => {
    const { kernel, firstRow, rows } = plan;
    return {
      kernel,
      precision: precisionOf(stages[k]),
      firstRow,
      rows,
      parametersAt,
      columnsAt,
      sumsAt,
      copies: copies[k],
    };
  });
  await device.runChain({ length: end, steps, stages: laidOut, sent, fetched });
  return runtimeOf({ device, precision: laidOut[0].precision });
}
