// What boosting and forests share around the grower: its settings, and turning its trees into a model.
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { wholeNumber } from '@kolmo/kernel/settings';
import { byName } from '../domain.js';
import type { Trained } from '../learner.js';
import type { Diagnostics } from '../model.js';
import type { TableTraining } from '../table-fit.js';
import { hasUnequalErrors } from '../weights.js';
import { SLOTS } from './bins.js';
import { mostLeaves, type GrownTree, type GrowthSettings } from './grower.js';
import { sampleSize } from './sampling.js';
import type { BinnedTable } from './table.js';

export interface TreeOptions {
  readonly trees?: number;
  /** The most leaves in a tree. */
  readonly leaves?: number;
  /** The fewest rows in a leaf. */
  readonly minLeafRows?: number;
  /** The most quantile bins for each input, up to 256. Default 255. */
  readonly bins?: number;
  /** The share of the rows that each tree is grown on, drawn without replacement. */
  readonly rowShare?: number;
  /** The share of the inputs that each split may choose from. Default 1. */
  readonly inputShare?: number;
}

export type TreeSettings = Required<Omit<TreeOptions, 'minLeafRows'>> & Pick<TreeOptions, 'minLeafRows'>;

export const TREE_OPTIONS = ['trees', 'leaves', 'minLeafRows', 'bins', 'rowShare', 'inputShare'] as const;
/** Sobol points at which a pricer is called by default. */
export const DEFAULT_POINTS = 8192;
const UNWEIGHTED =
  'Trees give every row the same weight, though the standard errors differ. Other learners use them.';
const MOST_TREES = 100_000;
/** Twice this is the longest vector in a kernel, and makes a file of 256 MiB. */
const MOST_LEAVES = 2 ** 23;

export function treeSettings(
  options: TreeOptions,
  defaults: Pick<TreeSettings, 'trees' | 'leaves' | 'rowShare'>,
): TreeSettings {
  const { trees = defaults.trees, leaves = defaults.leaves, rowShare = defaults.rowShare } = options;
  const { minLeafRows, bins = 255, inputShare = 1 } = options;
  return {
    trees: wholeNumber('trees', trees, 1, MOST_TREES),
    leaves: wholeNumber('leaves', leaves, 2, MOST_LEAVES),
    minLeafRows: minLeafRows === undefined ? undefined : wholeNumber('minLeafRows', minLeafRows, 1, 2 ** 30),
    bins: wholeNumber('bins', bins, 2, SLOTS),
    rowShare: share('rowShare', rowShare),
    inputShare: share('inputShare', inputShare),
  };
}

export function share(field: string, value: number): number {
  if (typeof value === 'number' && value > 0 && value <= 1) return value;
  const fix = value > 1 && value <= 100 ? ' If this is a percentage, divide by 100.' : '';
  throw new InputError(`${field} must be above 0 and at most 1, got ${quote(value)}.${fix}`, { field });
}

/** By default a leaf has `usualLeafRows` rows, or a fiftieth of a small table. */
export function growthFor(settings: TreeSettings, tableRows: number, usualLeafRows: number): GrowthSettings {
  const rows = sampleSize(tableRows, settings.rowShare);
  const { trees, minLeafRows = Math.min(usualLeafRows, Math.ceil(rows / 50)) } = settings;
  if (rows < 2 * minLeafRows) {
    const fix = minLeafRows > 1 ? 'Add rows, or lower minLeafRows.' : 'Add rows.';
    throw new InputError(
      `A tree needs ${2 * minLeafRows} rows to make a split, and would get ${rows}. ${fix}`,
      {
        field: 'minLeafRows',
      },
    );
  }
  const growth = { ...settings, minLeafRows };
  const leaves = mostLeaves(growth, rows);
  if (trees * leaves <= MOST_LEAVES) return growth;
  throw new InputError(
    `${trees} trees of up to ${leaves} leaves pass the limit of ${MOST_LEAVES} leaves in all. Lower trees or leaves.`,
    { field: 'trees' },
  );
}

export function trainedOf(
  training: TableTraining,
  { edges, offset, targets }: BinnedTable,
  trees: readonly GrownTree[],
  diagnostics: Omit<Diagnostics, 'samples'>,
): Trained {
  const { axes } = training;
  const starts = new Int32Array(trees.length + 1);
  trees.forEach(({ values }, tree) => (starts[tree + 1] = starts[tree] + values.length));
  const nodes = starts[trees.length];
  const joined = {
    tests: new Int32Array(nodes),
    children: new Int32Array(nodes),
    values: new Float64Array(nodes),
  };
  trees.forEach((tree, index) => {
    for (const part of ['tests', 'children', 'values'] as const) joined[part].set(tree[part], starts[index]);
  });
  const gains = axes.map((_, input) => trees.reduce((sum, tree) => sum + tree.gains[input], 0));
  const total = gains.reduce((sum, gain) => sum + gain) || 1;
  const names = axes.map(({ name }) => name);
  return {
    tensors: {
      ...Object.fromEntries(
        Object.entries({ ...joined, starts }).map(([name, data]) => [name, { shape: [data.length], data }]),
      ),
      edges: { shape: [axes.length, SLOTS], data: edges },
    },
    scaling: { offset },
    diagnostics: {
      ...diagnostics,
      samples: targets.length,
      ...(hasUnequalErrors(training) && { warnings: [UNWEIGHTED] }),
      importance: byName(names, (i) => gains[i] / total),
    },
  };
}
