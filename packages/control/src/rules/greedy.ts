// The control with the least fitted cost to go, Q(time, observations, controls), found by a search inside a kernel.
import type { ModelFile } from '@kolmo/io/model-file';
import {
  add,
  column,
  defineKernel,
  gather,
  loop,
  lt,
  math,
  max,
  min,
  mul,
  parameter,
  select,
} from '@kolmo/kernel';
import { slice, stack, toInt, concat, type Expr, type Kernel } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import { loadSurrogate, type Surrogate } from '@kolmo/surrogates';
import * as z from 'zod';
import type { View } from '../view.js';
import type { KernelValues, Rule } from './rule.js';

/** A fit on some of the features: the step, then the observations, then the controls. Beyond its rows it is held level. */
export interface FittedQ {
  readonly surrogate: Surrogate;
  readonly features: readonly number[];
  readonly lows: readonly number[];
  readonly highs: readonly number[];
}

export const featureName = (feature: number): string => `f${feature}`;

const GRID = [-1, -2 / 3, -1 / 3, 0, 1 / 3, 2 / 3, 1];
const HALVINGS = 7;

/** Trial n is the best so far times row n of `keep`, plus row n of `move`: a grid along each control, then shrinking steps. */
function trialsOf({ middles, reaches }: View): { count: number; keep: number[]; move: number[] } {
  const [keep, move]: number[][] = [[], []];
  const trial = (j: number, kept: number, moved: number): void => {
    keep.push(...middles.map((_, i) => (i === j ? kept : 1)));
    move.push(...middles.map((_, i) => (i === j ? moved : 0)));
  };
  middles.forEach((middle, j) => GRID.forEach((at) => trial(j, 0, middle + at * reaches[j])));
  for (let level = 1; level <= HALVINGS; level++)
    for (let sweep = 0; sweep < (middles.length > 1 ? 2 : 1); sweep++)
      reaches.forEach((reach, j) => [1, -1].forEach((side) => trial(j, 1, (side * reach) / 3 / 2 ** level)));
  return { count: keep.length / middles.length, keep, move };
}

/** Builds kernels that output `controls`, their `cost` to go, and two flags. Fits of one shape share a kernel. */
export class Search {
  readonly #kernels = new Map<string, Kernel>();

  constructor(readonly view: View) {}

  prepare({ surrogate, features, lows, highs }: FittedQ): { kernel: Kernel; parameters: KernelValues } {
    const { view } = this;
    const { count, keep, move } = trialsOf(view);
    const graph = surrogate.toGraph('q');
    const [k, state] = [parameter('k'), view.state.unpack(column('state', view.state.size))];
    const [low, high] = ['lows', 'highs'].map((name) => parameter(name, features.length));
    const [middle, reach] = [stack(view.middles), stack(view.reaches)];
    const seen = view.observe(k, state);
    const allowed = (wanted: Expr): Expr => view.controls.pack(view.constrain(k, state, wanted));
    const inputsAt = (controls: Expr): Expr[] =>
      features.map((feature) => gather(concat(k, seen, controls), feature));
    const costAt = (controls: Expr): Expr => {
      const held = inputsAt(controls).map((x, i) => [
        featureName(features[i]),
        min(max(x, gather(low, i)), gather(high, i)),
      ]);
      return graph.predict(Object.fromEntries(held) as Record<string, Expr>);
    };
    const { size } = view.controls;
    const best = loop({
      count,
      state: { controls: allowed(middle), cost: Infinity },
      step({ controls, cost }, n) {
        const [kept, moved] = ['keep', 'move'].map((name) =>
          slice(parameter(name, count * size), mul(n, toInt(size)), size),
        );
        const trial = allowed(
          math`min(max(${add(mul(controls, kept), moved)}, ${middle} - ${reach}), ${middle} + ${reach})`,
        );
        const found = costAt(trial);
        const isBetter = lt(found, cost);
        return { controls: select(isBetter, trial, controls), cost: select(isBetter, found, cost) };
      },
    });
    const inputs = stack(inputsAt(best.controls));
    const outside = math`max(max(${low} - ${inputs}, ${inputs} - ${high}) - 0.05 * (${high} - ${low})) > 0 ? 1 : 0`;
    // At the end of its range, with no constraint that would stop it going further.
    const offset = math`(${best.controls} - ${middle}) / ${reach}`;
    const further = allowed(math`${best.controls} + 0.01 * ${reach} * ${offset}`);
    const isFree = math`abs(${further} - ${best.controls}) > 0.005 * ${reach}`;
    const atEdge = math`max((abs(abs(${offset}) - 1) < 1e-6 && ${isFree}) ? 1 : 0)`;

    const built: Kernel = defineKernel({ outputs: { ...best, outside, atEdge } });
    const key = JSON.stringify(built);
    if (!this.#kernels.has(key)) this.#kernels.set(key, built);
    return {
      kernel: this.#kernels.get(key)!,
      parameters: { ...view.values, ...graph.parameters, lows, highs, keep, move },
    };
  }
}

export class GreedyRule implements Rule {
  readonly type = 'greedy';
  readonly #prepared: ReturnType<Search['prepare']>[] = [];

  /** `fits` has one for each step, or one for all. */
  constructor(
    readonly search: Search,
    readonly fits: readonly FittedQ[],
  ) {}

  at(k: number): ReturnType<Rule['at']> {
    const index = Math.min(Math.floor(k), this.fits.length - 1);
    return (this.#prepared[index] ??= this.search.prepare(this.fits[index]));
  }

  saved(): ReturnType<Rule['saved']> {
    const files = this.fits.map(({ surrogate }) => surrogate.toBytes());
    return {
      scaling: this.fits.map(({ features, lows, highs }) => ({ features, lows, highs })),
      tensors: Object.fromEntries(files.map((data, k) => [`q${k}`, { shape: [data.length], data }])),
    };
  }
}

export async function openGreedy(view: View, { scaling, tensors }: ModelFile): Promise<Rule> {
  const numbers = z.array(z.number());
  const features = z.array(
    z
      .int()
      .min(0)
      .max(view.observations.size + view.controls.size),
  );
  const boxes = validate(
    z.array(z.object({ features, lows: numbers, highs: numbers })).min(1),
    scaling,
    'scaling',
  );
  const fits = boxes.map(async (box, k) => {
    const data = tensors[`q${k}`]?.data;
    if (!(data instanceof Uint8Array)) refuse(`q${k}`, 'is missing');
    return { ...box, surrogate: await loadSurrogate(data) };
  });
  return new GreedyRule(new Search(view), await Promise.all(fits));
}
