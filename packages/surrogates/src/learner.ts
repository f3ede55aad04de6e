import { quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import type { DenseOptions } from '@kolmo/math';
import { heldOutSettings } from './designs.js';
import { axesOf, type Axis, type Columns, type Domain } from './domain.js';
import type { SurrogateKind } from './graph.js';
import { collect, isSource, type Sample, readTable, type LabelSource, type LabelledTable } from './labels.js';
import type { Diagnostics, FittedModel } from './model.js';
import type { Labels, RunOptions } from './pricer.js';
import type { Design } from './space-filling.js';
import { Surrogate } from './surrogate.js';

interface Checked<Name extends string> {
  /** Fresh points to measure the fit on. By default a pricer labels new ones, and a table gives up some rows. */
  readonly heldOut?: LabelledTable<NoInfer<Name>> | LabelSource<NoInfer<Name>>;
}

type OnDomain<Name extends string> = {
  readonly domain: Domain<Name>;
  /** Where to call the pricer, for a learner that takes any table. */
  readonly design?: Partial<Design>;
} & (LabelSource<NoInfer<Name>> | Labels);

export interface TrainingTable<Name extends string = string> extends LabelledTable<Name> {
  /** By default the range of each column, with a small margin. */
  readonly domain?: Domain<Name>;
  /** Each row's time, as a number or a `Date`. The latest rows are then the ones held out. */
  readonly dates?: ArrayLike<number | Date>;
}

/**
 * A function that the learner samples where it likes, a table, or labels for the rows of the learner's own
 * `design(domain)`.
 */
export type TrainingData<Name extends string = string> = Checked<Name> &
  (OnDomain<Name> | TrainingTable<Name>);

export interface FitOptions extends RunOptions, Pick<DenseOptions, 'device' | 'threads' | 'executor'> {
  /** Default 1. */
  readonly seed?: number;
  /** Held-out points to draw besides the domain's corners. Default 256. */
  readonly heldOutCount?: number;
  /** The share of a table's rows to hold out, if it comes without `heldOut`. Default 0.2; 0 trains on all. */
  readonly heldOutShare?: number;
  /** The fit is one date's of a recursion on noisy labels, so a learner may take cheaper defaults. */
  readonly isOneOfMany?: boolean;
  /** Any JSON to keep with the model, such as the product and market that it prices. */
  readonly details?: unknown;
}

/** Settings alone. Fitting leaves it unchanged, so one learner serves many fits. */
export interface Learner {
  readonly kind: SurrogateKind;
  /** Whether derivatives among the labels improve the fit. */
  readonly usesGradients?: boolean;
  /** The points it must be trained on, if it cannot take any table. */
  design?<Name extends string>(domain: Domain<Name>): Columns<Name>;
  fit<Name extends string>(data: TrainingData<Name>, options?: FitOptions): Promise<Surrogate<Name>>;
}

/** The part of a model that is particular to its learner. */
export type Trained = Pick<FittedModel, 'tensors' | 'scaling' | 'diagnostics'>;

export interface Training {
  readonly axes: readonly Axis[];
  readonly seed: number;
  /** The caller's table if there is one, and otherwise the rows of `design` with their labels. Checked. */
  sample(design: () => Columns): Promise<Sample>;
}

/** What every learner's `fit` does around its own training: checks, labels, the seed and validation. */
export async function fitWith<Name extends string>(
  kind: SurrogateKind,
  data: TrainingData<Name>,
  options: FitOptions,
  train: (training: Training) => Promise<Trained>,
): Promise<Surrogate<Name>> {
  const domain = axesOf(data?.domain as Domain);
  const { seed, count } = heldOutSettings({ seed: options.seed, count: options.heldOutCount });
  // Checked first: a fault found after training would waste every label.
  const details = asJson(options.details);
  const table = data.heldOut && !isSource(data.heldOut) ? readTable(domain, data.heldOut) : undefined;
  options.signal?.throwIfAborted();

  const trained = await train({
    axes: domain,
    seed,
    sample: (design) => collect(domain, data, design, 'training', options),
  });
  const surrogate = new Surrogate<Name>(kind, {
    kind: kind.name,
    domain,
    seed,
    details,
    ...trained,
  });
  const heldOut =
    (table as LabelledTable<Name> | undefined) ?? data.heldOut ?? (isSource(data) ? data : undefined);
  return heldOut ? surrogate.validate(heldOut, { ...options, seed, count }) : surrogate;
}

/** For a learner that fits tables of its own making: the last of those fits, as a fit on the pricer in `data`. */
export function finished(
  fit: Surrogate,
  data: TrainingData,
  options: FitOptions,
  more: Partial<Diagnostics> = {},
): Promise<Surrogate> {
  const { kind, model } = Surrogate.partsOf(fit);
  const { tensors, scaling } = model;
  const diagnostics = { ...model.diagnostics, histograms: undefined, ...more };
  return fitWith(kind, data, options, async () => ({ tensors, scaling, diagnostics }));
}

export function asJson(details: unknown): unknown {
  if (details === undefined) return undefined;
  try {
    return JSON.parse(JSON.stringify(details));
  } catch (cause) {
    throw new InputError(
      `details must be plain JSON, got ${quote(details)}.`,
      { field: 'details' },
      { cause },
    );
  }
}
