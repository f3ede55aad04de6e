import { refuse } from '@kolmo/kernel/errors';
import { checkSettings, oneOf, wholeNumber } from '@kolmo/kernel/settings';
import { correlation } from '../moments.js';
import { uniformRanks } from '../ranks.js';
import { alternatingExpectations } from './ace.js';
import { distanceCorrelation } from './distance.js';
import { equitableInformation, type GridSettings, maximalInformation, mostCells } from './mic.js';
import { mutualInformationDimension } from './mid.js';
import { randomizedDependence } from './rdc.js';
import { type PartitionSettings, randomizedInformation } from './ric.js';
import { type Feature, featuresOf, isPlain, rowsOf, type Variable } from './variables.js';

export const MEASURES = [
  'pearson',
  'spearman',
  'dcor',
  'ace',
  'rdc',
  'mic',
  'mice',
  'tice',
  'gmic',
  'mid',
  'ric',
] as const;
export type MeasureName = (typeof MEASURES)[number];

export interface DependenceOptions extends GridSettings, PartitionSettings {
  /** Default `dcor`. */
  readonly measure?: MeasureName | undefined;
  /** Default 1. */
  readonly seed?: number | undefined;
}

export interface Dependence {
  readonly measure: MeasureName;
  readonly value: number;
  /** Related figures that come from the same work. */
  readonly details: Readonly<Record<string, number>>;
}

type Side = readonly Feature[];

interface Measure {
  /** Which sides may have several columns. */
  readonly several?: 'x' | 'both';
  readonly takesCategories?: boolean;
  readonly settings?: readonly (keyof DependenceOptions)[];
  /** Rough steps of work, which set the limit on size and the default number of draws. */
  work(rows: number, x: Side, y: Side, options: DependenceOptions): number;
  compute(x: Side, y: Side, options: DependenceOptions): { value: number } & Record<string, number>;
}

const onGrids = <Name extends string>(
  family: (x: Float64Array, y: Float64Array, settings: GridSettings) => Record<Name, number>,
  name: NoInfer<Name>,
): Measure => ({
  settings: ['alpha', 'clumps'],
  work: (rows, _x, _y, { alpha, clumps = 15 }) =>
    15 * rows * mostCells(rows, alpha) + 8 * (clumps * mostCells(rows, alpha)) ** 2,
  compute([x], [y], options) {
    const figures = family(x.values, y.values, options);
    return { ...figures, value: figures[name] };
  },
});

const TABLE: Readonly<Record<MeasureName, Measure>> = {
  pearson: { work: (rows) => 20 * rows, compute: ([x], [y]) => ({ value: correlation(x.values, y.values) }) },
  spearman: {
    work: (rows) => 120 * rows,
    compute: ([x], [y]) => ({ value: correlation(uniformRanks(x.values), uniformRanks(y.values)) }),
  },
  dcor: {
    several: 'both',
    takesCategories: true,
    work: (rows, x, y) => (isPlain(x) && isPlain(y) ? 200 * rows : 2 * rows ** 2 * (x.length + y.length)),
    compute: distanceCorrelation,
  },
  ace: {
    several: 'x',
    takesCategories: true,
    work: (rows, x) => 1000 * rows * (x.length + 1),
    compute: (x, [y]) => ({ value: alternatingExpectations(x, y) }),
  },
  rdc: {
    several: 'both',
    work: (rows, x, y) => 1500 * rows * (x.length + y.length),
    compute: (x, y, { seed = 1 }) => ({ value: randomizedDependence(x, y, seed) }),
  },
  mic: onGrids(maximalInformation, 'mic'),
  mice: onGrids(equitableInformation, 'mice'),
  tice: onGrids(equitableInformation, 'tice'),
  gmic: onGrids(maximalInformation, 'gmic'),
  mid: {
    work: (rows) => 150 * rows * Math.log2(rows),
    compute: ([x], [y]) => ({ value: mutualInformationDimension(x.values, y.values) }),
  },
  ric: {
    several: 'both',
    takesCategories: true,
    settings: ['partitions', 'cuts'],
    work(rows, x, y, { partitions = 20, cuts = Math.sqrt(rows) }) {
      const nearest = [x, y].reduce((total, { length }) => total + (length > 1 ? 2 * length * cuts : 0), 0);
      return partitions * (partitions * (3 * rows + cuts ** 2) + rows * nearest);
    },
    compute: (x, y, options) => ({ value: randomizedInformation(x, y, options, options.seed ?? 1) }),
  },
};

const LEAST_ROWS = 4;
/** A minute or two. */
const MOST_WORK = 5e10;

function checkOptions(measure: MeasureName, options: DependenceOptions): void {
  checkSettings(measure, options, ['measure', 'seed', ...(TABLE[measure].settings ?? [])]);
  const { alpha = 0.6, clumps = 1, partitions = 1, cuts = 1, seed = 1 } = options;
  if (!(alpha > 0 && alpha <= 1)) refuse('alpha', `must be above 0 and at most 1, got ${alpha}`);
  wholeNumber('clumps', clumps, 1, 1000);
  wholeNumber('partitions', partitions, 1, 1000);
  wholeNumber('cuts', cuts, 1, 4000);
  wholeNumber('seed', seed, 0, Number.MAX_SAFE_INTEGER);
}

function checkSide(measure: MeasureName, side: Side, name: 'x' | 'y'): void {
  const others = (allows: (other: Measure) => unknown): string =>
    MEASURES.filter((each) => allows(TABLE[each])).join(', ');
  const takesSeveral = ({ several }: Measure): boolean => several === 'both' || several === name;
  if (side.length > 1 && !takesSeveral(TABLE[measure])) {
    refuse(
      name,
      `has ${side.length} columns, and ${measure} takes one. These take several: ${others(takesSeveral)}`,
    );
  }
  if (side.some(({ categories }) => categories) && !TABLE[measure].takesCategories) {
    const advice = `These take categories: ${others((other) => other.takesCategories)}`;
    refuse(name, `holds categories, and ${measure} takes numbers. ${advice}`);
  }
}

/** A checked pair of variables, whose measure can be taken again with the rows of y rearranged. */
export interface Pair {
  readonly x: Side;
  readonly y: Side;
  readonly work: number;
  measure(y: Side): Dependence;
}

export function pairOf(first: Variable, second: Variable, options: DependenceOptions): Pair {
  const measure = oneOf('measure', options.measure ?? 'dcor', MEASURES);
  checkOptions(measure, options);
  const x = featuresOf(first, 'x');
  const rows = rowsOf(x);
  const y = featuresOf(second, 'y', rows);
  if (rows < LEAST_ROWS) refuse('x', `must have at least ${LEAST_ROWS} values, got ${rows}`);
  checkSide(measure, x, 'x');
  checkSide(measure, y, 'y');
  const work = TABLE[measure].work(rows, x, y, options);
  if (work > MOST_WORK) {
    refuse(
      'x',
      `has ${rows} rows, which is past the limit of ${measure} on such columns. Take a sample, or use dcor on one column of numbers a side`,
    );
  }
  return {
    x,
    y,
    work,
    measure(rearranged) {
      const { value, ...details } = TABLE[measure].compute(x, rearranged, options);
      return { measure, value, details };
    },
  };
}

/** How strongly `y` depends on `x`. A constant gives 0. */
export function dependence(x: Variable, y: Variable, options: DependenceOptions = {}): Dependence {
  const pair = pairOf(x, y, options);
  return pair.measure(pair.y);
}

export const takesCategories = (measure: MeasureName): boolean => TABLE[measure].takesCategories ?? false;
