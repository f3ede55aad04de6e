import { pauser } from '@kolmo/kernel/pause';
import { byName, type Axis } from '../domain.js';
import { collect, type LabelSource } from '../labels.js';
import type { RunOptions } from '../pricer.js';
import type { Key } from './bond.js';
import type { Layout } from './layout.js';

/** Thrown through the fit when the next batch would exceed the budget. */
export class OutOfBudget extends Error {}

/** Calls a pricer in batches, and keeps count. */
export class Labeller {
  used = 0;
  /** From `performance.now()`. */
  deadline: number = Infinity;
  readonly pause: () => Promise<void>;

  constructor(
    readonly axes: readonly Axis[],
    private readonly source: LabelSource,
    readonly most: number,
    private readonly options: RunOptions,
  ) {
    this.pause = pauser(options.signal);
  }

  /** `columns` are in the domain's order. */
  async label(columns: readonly Float64Array[]): Promise<Float64Array> {
    const { axes, used, most, options } = this;
    if (used + columns[0].length > most) throw new OutOfBudget(`maxSamples (${most})`);
    if (performance.now() > this.deadline) throw new OutOfBudget('its time');
    const names = axes.map(({ name }) => name);
    const { values } = await collect(axes, this.source, () => byName(names, (i) => columns[i]), 'training', {
      ...options,
      onProgress: ({ stage, done }) => options.onProgress?.({ stage, done: used + done, total: most }),
    });
    this.used += values.length;
    await this.pause();
    return values;
  }
}

/** The function on a grid, with its inputs in the train's order. It labels each point once. */
export class GridFunction {
  readonly #coordinates: Float64Array[];
  readonly #known = new Map<Key, number>();

  constructor(
    private readonly labeller: Labeller,
    grid: Float64Array,
    private readonly layout: Layout,
  ) {
    this.#coordinates = layout.scales.map((scale) => grid.map((u) => scale.fromUnit(u)));
  }

  /** In the domain's order. */
  columns(points: readonly Key[]): Float64Array[] {
    return this.#coordinates.map((coordinates, input) => {
      const place = this.layout.order.indexOf(input);
      const column = new Float64Array(points.length);
      for (let row = 0; row < points.length; row++) column[row] = coordinates[points[row].charCodeAt(place)];
      return column;
    });
  }

  readonly lookup = async (points: readonly Key[]): Promise<Float64Array> => {
    const known = this.#known;
    const values = new Float64Array(points.length);
    const missing = new Set<Key>();
    points.forEach((point, at) => {
      values[at] = known.get(point) ?? NaN;
      if (Number.isNaN(values[at])) missing.add(point);
    });
    if (missing.size === 0) return values;
    const fresh = [...missing];
    (await this.labeller.label(this.columns(fresh))).forEach((value, at) => known.set(fresh[at], value));
    return values.map((value, at) => (Number.isNaN(value) ? known.get(points[at])! : value));
  };
}
