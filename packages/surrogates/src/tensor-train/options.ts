import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings, positiveNumber, wholeNumber } from '@kolmo/kernel/settings';
import { AxisScale, type Warp } from '../chebyshev/scale.js';
import { perInput } from '../chebyshev/settings.js';
import type { Axis } from '../domain.js';
import type { Link } from './train.js';

export interface TensorTrainOptions {
  /** The largest error to aim for. Default 0.1% of the labels' range for a pricer, and the least possible for a table. */
  readonly tolerance?: number;
  /** The most labels to ask of a pricer. Default 1,000,000. */
  readonly maxSamples?: number;
  /** Stop growing after this long, and keep the best train so far. The fit then no longer repeats from its seed. */
  readonly seconds?: number;
  /** Default 128. */
  readonly maxRank?: number;
  /** By input name. The others are chosen from the labels. */
  readonly warps?: Readonly<Record<string, Warp>>;
  /** All the inputs, with those that interact most next to each other. */
  readonly order?: readonly string[];
}

type Limits = Required<Pick<TensorTrainOptions, 'maxSamples' | 'seconds' | 'maxRank'>>;

/** The options for one domain, with inputs known by their places in it. */
export interface Settings extends Limits {
  readonly tolerance: number | undefined;
  readonly warps: readonly (Warp | undefined)[];
  readonly order: readonly number[] | undefined;
}

export interface Found {
  readonly method: 'cross' | 'completion';
  readonly links: readonly Link[];
  readonly samples: number;
  readonly errorEstimate: number;
  readonly tolerance: number | undefined;
  readonly converged: boolean;
  /** Why it grew no further, as a sentence. */
  readonly stop: string | undefined;
}

const MOST_SAMPLES = 10_000_000;
const MOST_INPUTS = 100;

export function checkedOptions(options: TensorTrainOptions): TensorTrainOptions & Limits {
  checkSettings('tensor-train', options, ['tolerance', 'maxSamples', 'seconds', 'maxRank', 'warps', 'order']);
  const { tolerance, maxSamples = 1_000_000, seconds, maxRank = 128, warps, order } = options;
  return {
    tolerance: tolerance === undefined ? undefined : positiveNumber('tolerance', tolerance),
    maxSamples: wholeNumber('maxSamples', maxSamples, 1, MOST_SAMPLES),
    seconds: seconds === undefined ? Infinity : positiveNumber('seconds', seconds),
    maxRank: wholeNumber('maxRank', maxRank, 1, 512),
    ...structuredClone({ warps, order }),
  };
}

export function settingsFor(axes: readonly Axis[], options: TensorTrainOptions & Limits): Settings {
  const names = axes.map(({ name }) => name);
  if (names.length > MOST_INPUTS) {
    throw new InputError(`tensor-train takes up to ${MOST_INPUTS} inputs, got ${names.length}.`, {
      field: 'domain',
    });
  }
  const { order, tolerance } = options;
  const isOrder =
    Array.isArray(order) && order.length === names.length && names.every((name) => order.includes(name));
  if (order !== undefined && !isOrder) {
    throw new InputError(`order must list each of ${names.join(', ')} once, got ${quote(order)}.`, {
      field: 'order',
    });
  }
  // A scale refuses a warp that does not suit its axis.
  const warps = perInput<Warp | undefined>(names, 'warps', options.warps, undefined).map((warp, i) =>
    warp === undefined ? warp : new AxisScale(axes[i], warp).warp,
  );
  return { ...options, tolerance, warps, order: order?.map((name) => names.indexOf(name)) };
}
