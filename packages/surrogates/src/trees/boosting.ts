import { checkSettings, wholeNumber } from '@kolmo/kernel/settings';
import { seededUniform } from '@kolmo/math/seeded';
import type { Sample } from '../labels.js';
import type { FitOptions, Learner, Trained } from '../learner.js';
import { dateCut, randomCut, rowKeys, rowsWhere } from '../split.js';
import { fitTable, type TableTraining } from '../table-fit.js';
import { TreeAdder } from './add-tree.js';
import { binRows } from './bins.js';
import type { Tree } from './ensemble.js';
import { boostingKind } from './graph.js';
import { Grower, type GrownTree } from './grower.js';
import { DEFAULT_POINTS, growthFor, share, trainedOf, TREE_OPTIONS, treeSettings } from './growth.js';
import type { TreeOptions, TreeSettings } from './growth.js';
import type { Histogram } from './histogram.js';
import { sampleRows } from './sampling.js';
import { binTable, type BinnedTable } from './table.js';

/** By default up to 1,000 trees of 31 leaves with at least 20 rows each, grown on all rows. */
export interface BoostingOptions extends TreeOptions {
  /** The share of each tree's fit that is kept. Default 0.1. */
  readonly learningRate?: number;
  /**
   * Sets a tenth of the rows aside, and stops after this many trees in a row fail to lower their error. Default 50;
   * `false` grows every tree, on all the rows.
   */
  readonly patience?: number | false;
}

type Settings = TreeSettings & Required<Pick<BoostingOptions, 'learningRate' | 'patience'>>;

const STOPPING_SHARE = 0.1;
/** A smaller table would be stopped by the chance of a row or two. */
const FEWEST_ROWS_TO_STOP = 50;
/** Rounding builds up in a root histogram that is carried from tree to tree, so it is measured again this often. */
const CARRIED_TREES = 16;
/** Carrying it costs about as much for each leaf as reading this many rows. */
const ROWS_TO_CARRY = 256;

/** Histogram gradient boosting on the squared error: for large tables, and functions with jumps and kinks. */
export function gradientBoosting(options: BoostingOptions = {}): Learner {
  checkSettings('gradientBoosting', options, [...TREE_OPTIONS, 'learningRate', 'patience']);
  const { learningRate = 0.1, patience = 50 } = options;
  const settings: Settings = {
    ...treeSettings(options, { trees: 1000, leaves: 31, rowShare: 1 }),
    learningRate: share('learningRate', learningRate),
    patience: patience === false ? false : wholeNumber('patience', patience, 1, 100_000),
  };
  return {
    kind: boostingKind,
    fit: (data, fitOptions = {}) =>
      fitTable(boostingKind, data, fitOptions, { points: DEFAULT_POINTS }, (training) =>
        boost(training, settings, fitOptions),
      ),
  };
}

async function boost(
  training: TableTraining,
  settings: Settings,
  { onProgress }: FitOptions,
): Promise<Trained> {
  const { axes, seed, pause } = training;
  const columnsOf = ({ inputs }: Sample): Float64Array[] => axes.map(({ name }) => inputs[name]);
  const [fitted, aside] = settings.patience ? setAside(training) : [training];
  const growth = growthFor(settings, fitted.values.length, 20);
  const table = binTable(columnsOf(fitted), fitted.values, settings.bins);
  const { rows, targets: residuals } = table;
  const uniform = seededUniform(seed);
  const grower = new Grower(rows, residuals, growth, uniform);
  const adder = new TreeAdder(rows);
  const watch = aside && new ErrorWatch(table, columnsOf(aside), aside.values);
  const everyRow = settings.rowShare === 1 ? sampleRows(rows.count, 1, uniform) : undefined;
  const carries = everyRow && growth.leaves * ROWS_TO_CARRY < rows.count;

  const trees: GrownTree[] = [];
  let root: Histogram | undefined;
  let converged = false;
  while (trees.length < settings.trees && !converged) {
    await pause();
    const sample = everyRow ?? sampleRows(rows.count, settings.rowShare, uniform);
    root ??= grower.measure(sample);
    const tree = grower.grow(sample, root, settings.learningRate);
    trees.push(tree);
    if (!carries || trees.length % CARRIED_TREES === 0) root = undefined;
    if (everyRow) grower.deduct(tree, root);
    else adder.add(tree, residuals, -1);
    watch?.add(tree);
    const isExhausted = everyRow !== undefined && tree.values.length === 1;
    converged = isExhausted || (watch !== undefined && trees.length - watch.bestTrees >= +settings.patience);
    onProgress?.({ stage: 'fitting', done: trees.length, total: converged ? trees.length : settings.trees });
  }
  const kept = trees.slice(0, watch?.bestTrees);
  return trainedOf(training, table, kept, {
    converged,
    chosen: { trees: kept.length, minLeafRows: growth.minLeafRows, stoppingRmse: watch?.bestRmse },
  });
}

/** The rows to fit and the rows to stop on: the latest, if the table has dates. */
function setAside(training: TableTraining): [fitted: Sample, aside?: Sample] {
  const { columns, dates, seed, values } = training;
  if (values.length < FEWEST_ROWS_TO_STOP) return [training];
  const isDated = dates !== undefined && dates.some((date) => date !== dates[0]);
  const keys = isDated ? dates : rowKeys(columns, seed);
  const cut = (isDated ? dateCut : randomCut)(keys, STOPPING_SHARE);
  if (cut === Infinity) return [training];
  return [rowsWhere(training, (row) => keys[row] < cut), rowsWhere(training, (row) => keys[row] >= cut)];
}

/** Follows the error on rows that the trees are not grown on. */
class ErrorWatch {
  bestTrees = 0;
  bestRmse = Infinity;
  #trees = 0;
  readonly #adder: TreeAdder;
  readonly #residuals: Float64Array;

  constructor({ edges, offset }: BinnedTable, columns: readonly Float64Array[], labels: Float64Array) {
    this.#adder = new TreeAdder(binRows(columns, edges));
    this.#residuals = labels.map((label) => label - offset);
  }

  add(tree: Tree): void {
    const residuals = this.#residuals;
    this.#adder.add(tree, residuals, -1);
    this.#trees++;
    let squares = 0;
    for (let row = 0; row < residuals.length; row++) squares += residuals[row] ** 2;
    const rmse = Math.sqrt(squares / residuals.length);
    if (rmse < this.bestRmse) [this.bestTrees, this.bestRmse] = [this.#trees, rmse];
  }
}
