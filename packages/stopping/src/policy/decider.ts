// Answers "what now?" from a policy's compiled formulas alone, so that a saved one needs no model and no product.
import { writeFileAtomic } from '@kolmo/io/files';
import { encodeModel } from '@kolmo/io/model-file';
import { type ModelSource, openModel } from '@kolmo/io/open-model';
import { InputError, type Kernel, runSync } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import { DATE } from '../paths/states.js';
import type { Position } from '../problem.js';
import { positionOf, regimesOf } from './positions.js';

export interface PolicyData {
  readonly times: readonly number[];
  readonly isContinuous: boolean;
  /** The length of each variable that the formulas read, or 0 for a number. */
  readonly variables: Readonly<Record<string, number>>;
  readonly actions: readonly string[];
  readonly regimes: number;
  readonly startRegime: number;
  readonly isGraded?: boolean | undefined;
  readonly positions?: readonly Position[] | undefined;
  /**
   * Its columns are `regime` and `is.NAME`. Its outputs are `worths` and `allowed` by action, and of the `chosen` one
   * its `reward`, its `next` regime and, as `to.NAME`, each variable that an action can move.
   */
  readonly kernel: Kernel<string, never>;
  readonly values: Readonly<Record<string, Float64Array>>;
  /** For each variable by date and element, the lowest and highest value at which the policy is known. */
  readonly ranges: Readonly<Record<string, Float64Array>>;
}

export interface Question {
  /** In years from the day of the fit. It must be a decision date. */
  readonly time: number;
  /** A number for each variable, or a list for one such as several spots. */
  readonly state: Readonly<Record<string, number | ArrayLike<number>>>;
  /** By default the one that the problem starts in. A position such as `{ inventory: 20 }`, or a number; or a number for each row. */
  readonly regime?: number | Position | Float64Array | undefined;
  /** Answers for a state that training never came near, too. */
  readonly extrapolate?: boolean | undefined;
}

export interface Answer {
  readonly action: string;
  /** What the action pays now. */
  readonly reward: number;
  /** The position on the next date, if the problem has positions and goes on. */
  readonly next?: Position;
  /** The variables that actions can move, as this one leaves them. */
  readonly moved?: Readonly<Record<string, number | number[]>>;
  /** What each allowed action is thought to be worth, in that date's money. */
  readonly values: Readonly<Record<string, number>>;
}

/** Row by row. `values` has NaN where an action is not allowed. */
export interface Answers {
  readonly actions: readonly string[];
  /** The regimes' numbers on the next date, or -1 where the problem has ended. */
  readonly next: Float64Array;
  readonly values: Readonly<Record<string, Float64Array>>;
}

type Outputs = Readonly<Record<string, Float64Array>>;

export const MOVED = 'to.';
const KIND = 'policy';
const VERSION = 1;
const OUTPUTS = ['worths', 'allowed', 'chosen', 'reward', 'next'];
/** In years: about half a minute. */
const SAME_TIME = 1e-6;

export abstract class Decider {
  protected abstract get data(): PolicyData;

  get times(): readonly number[] {
    return this.data.times;
  }

  /** What a question's `state` must give: each variable's length, or 0 for a number. */
  get variables(): PolicyData['variables'] {
    return this.data.variables;
  }

  /** What each regime means, for a problem with several. */
  get positions(): PolicyData['positions'] {
    return this.data.positions;
  }

  positionOf(regime: number): Position | undefined {
    return positionOf(regime, this.data);
  }

  decide(question: Question): Answer {
    const outputs = this.#run(question);
    const { actions, values } = this.#answers(outputs);
    if (actions.length > 1)
      throw new InputError('state has several rows. Use decideAll.', { field: 'state' });
    const allowed = Object.entries(values).filter(([, [value]]) => !Number.isNaN(value));
    const next = this.positionOf(outputs.next[0]);
    const moved = Object.keys(outputs)
      .filter((name) => name.startsWith(MOVED))
      .map((name) => [
        name.slice(MOVED.length),
        outputs[name].length > 1 ? [...outputs[name]] : outputs[name][0],
      ]);
    return {
      action: actions[0],
      reward: outputs.reward[0],
      ...(next && { next }),
      ...(moved.length > 0 && { moved: Object.fromEntries(moved) }),
      values: Object.fromEntries(allowed.map(([name, [value]]) => [name, value])),
    };
  }

  /** Many states on one date: each variable has its values row by row. */
  decideAll(question: Question): Answers {
    return this.#answers(this.#run(question));
  }

  #run({ time, state, extrapolate = false, ...question }: Question): Outputs {
    const { kernel, values, actions } = this.data;
    const date = this.#dateOf(time);
    const { rows, columns } = this.#read(state);
    const given = Object.fromEntries(Object.entries(columns).map(([name, column]) => [`is.${name}`, column]));
    const call = {
      rows,
      parameters: { ...values, [DATE]: date },
      columns: { ...given, regime: regimesOf(question.regime ?? this.data.startRegime, rows, this.data) },
    };
    const { outputs } = runSync(kernel, call);
    const count = actions.length;
    for (let row = 0; row < rows && !extrapolate && date < this.times.length - 1; row++) {
      const choices = outputs.allowed.subarray(row * count, (row + 1) * count).reduce((a, b) => a + b);
      if (choices > 1) this.#checkKnown(columns, date, row);
    }
    const isDefined =
      outputs.chosen.every((k) => k in actions) &&
      outputs.reward.every(Number.isFinite) &&
      outputs.worths.every((worth, k) => !outputs.allowed[k] || Number.isFinite(worth));
    if (!isDefined) refuse('state', 'is one at which the policy has no finite value');
    return outputs;
  }

  #answers({ chosen, next, worths, allowed }: Outputs): Answers {
    const { actions } = this.data;
    const count = actions.length;
    const worthOf = (k: number): Float64Array =>
      chosen.map((_, row) => (allowed[row * count + k] ? worths[row * count + k] : NaN));
    return {
      actions: Array.from(chosen, (k) => actions[k]),
      next,
      values: Object.fromEntries(actions.map((name, k) => [name, worthOf(k)])),
    };
  }

  /** The model file's bytes. */
  toBytes(): Uint8Array<ArrayBuffer> {
    const { values, ranges, ...details } = this.data;
    const tensors = Object.entries({ values, ranges }).flatMap(([part, arrays]) =>
      Object.entries(arrays).map(([name, data]) => [`${part}/${name}`, { shape: [data.length], data }]),
    );
    return encodeModel({
      kind: KIND,
      details: { version: VERSION, ...details },
      tensors: Object.fromEntries(tensors),
    });
  }

  /** Writes the model file atomically. Needs Node. */
  async save(path: string): Promise<void> {
    await writeFileAtomic(path, this.toBytes());
  }

  #dateOf(given: number): number {
    const { times, isContinuous } = this.data;
    const time = validate(z.number(), given, 'time');
    const date = times.reduce(
      (best, each, k) => (Math.abs(each - time) < Math.abs(times[best] - time) ? k : best),
      0,
    );
    if (Math.abs(times[date] - time) <= SAME_TIME) return date;
    // Before expiry the right is still there to keep.
    if (isContinuous && time >= 0 && time < times[times.length - 1]) return Math.min(date, times.length - 2);
    throw new InputError(`time must be a decision date, got ${time}. The nearest is ${times[date]}.`, {
      field: 'time',
    });
  }

  #read(state: Question['state']): { rows: number; columns: Record<string, Float64Array> } {
    const names = Object.keys(this.variables);
    const columns: Record<string, Float64Array> = {};
    let rows: number | undefined;
    for (const name of names) {
      const [given, field, width] = [state?.[name], `state.${name}`, this.variables[name] || 1];
      if (given === undefined) {
        const meant = didYouMean(name, Object.keys(state ?? {})) ? ' Check its spelling.' : '';
        throw new InputError(`${field} is missing. The policy reads ${names.join(', ')}.${meant}`, { field });
      }
      const values = typeof given === 'object' ? Array.from(given ?? []) : [given];
      rows ??= Math.max(Math.floor(values.length / width), 1);
      if (values.length !== rows * width || !values.every(Number.isFinite)) {
        const wanted = rows * width === 1 ? 'a finite number' : `${rows * width} finite numbers`;
        throw new InputError(`${field} must be ${wanted}, got ${quote(given)}.`, {
          field,
        });
      }
      columns[name] = Float64Array.from(values);
    }
    return { rows: rows ?? 1, columns };
  }

  #checkKnown(columns: Record<string, Float64Array>, date: number, row: number): void {
    for (const [name, values] of Object.entries(columns)) {
      const width = this.variables[name] || 1;
      for (let element = 0; element < width; element++) {
        const [low, high] = this.data.ranges[name].subarray(2 * (date * width + element));
        const value = values[row * width + element];
        if (value >= low && value <= high) continue;
        const field = `state.${name}${this.variables[name] ? `[${element}]` : ''}`;
        const known = `${Number(low.toPrecision(5))} to ${Number(high.toPrecision(5))}`;
        const message = `${field} is ${value}, but on this date the policy was trained only on about ${known}. Fit it again from today's state, or pass extrapolate: true.`;
        throw new InputError(message, { field });
      }
    }
  }
}

class SavedPolicy extends Decider {
  readonly #data: PolicyData;

  constructor(data: PolicyData) {
    super();
    this.#data = data;
  }

  protected get data(): PolicyData {
    return this.#data;
  }
}

const detailsSchema = /* @__PURE__ */ z.object({
  version: z.literal(VERSION, `must be ${VERSION}. A later version needs a later release of Kolmo`),
  times: z.array(z.number()).min(1),
  isContinuous: z.boolean(),
  variables: z.record(z.string(), z.int().min(0)),
  actions: z.array(z.string()).min(1),
  regimes: z.int().min(1),
  startRegime: z.number().min(0),
  isGraded: z.boolean().optional(),
  positions: z.array(z.record(z.string(), z.union([z.number(), z.string()]))).optional(),
  kernel: z.custom<PolicyData['kernel']>(
    (kernel) => OUTPUTS.every((name) => (kernel as Kernel | undefined)?.outputs?.[name] !== undefined),
    `must have the outputs ${OUTPUTS.join(', ')}`,
  ),
});

/** Reads a saved policy from its bytes or, in Node, from a path. */
export function loadPolicy(file: ModelSource): Promise<Decider> {
  return openModel(file, [KIND], 'a policy', (model) => {
    const part = (prefix: string): Record<string, Float64Array> =>
      Object.fromEntries(
        Object.entries(model.tensors)
          .filter(([key]) => key.startsWith(prefix))
          .map(([key, { data }]) => [key.slice(prefix.length), Float64Array.from(data)]),
      );
    const details = validate(detailsSchema, model.details, 'policy');
    const ranges = part('ranges/');
    for (const [name, length] of Object.entries(details.variables)) {
      if (ranges[name]?.length >= 2 * (length || 1) * (details.times.length - 1)) continue;
      throw new InputError(`it lacks the ranges of ${quote(name)}.`);
    }
    return new SavedPolicy({ ...details, values: part('values/'), ranges });
  });
}
