import { checkSettings } from '@kolmo/kernel/settings';
import { rootMeanSquare } from '@kolmo/math/mean';
import { seededUniform } from '@kolmo/math/seeded';
import type { FitOptions, Learner, Trained } from '../learner.js';
import { fitTable, type TableTraining } from '../table-fit.js';
import { TreeAdder } from './add-tree.js';
import { forestKind } from './graph.js';
import { Grower, type GrownTree } from './grower.js';
import { DEFAULT_POINTS, growthFor, trainedOf, TREE_OPTIONS, treeSettings } from './growth.js';
import type { TreeOptions, TreeSettings } from './growth.js';
import { sampleRows } from './sampling.js';
import { binTable } from './table.js';

/** By default 100 trees of up to 16,384 leaves with at least 5 rows each, each grown on 63.2% of the rows. */
export type ForestOptions = TreeOptions;

/** As many distinct rows as a bootstrap sample has: 1 - 1/e. */
const BOOTSTRAP_SHARE = 0.632;

/** The mean of deep trees, each grown on its own sample of the rows: for noisy tables, with little to tune. */
export function randomForest(options: ForestOptions = {}): Learner {
  checkSettings('randomForest', options, TREE_OPTIONS);
  const settings = treeSettings(options, { trees: 100, leaves: 16_384, rowShare: BOOTSTRAP_SHARE });
  return {
    kind: forestKind,
    fit: (data, fitOptions = {}) =>
      fitTable(forestKind, data, fitOptions, { points: DEFAULT_POINTS }, (training) =>
        plant(training, settings, fitOptions),
      ),
  };
}

async function plant(
  training: TableTraining,
  settings: TreeSettings,
  { onProgress }: FitOptions,
): Promise<Trained> {
  const { columns, values, seed, pause } = training;
  const growth = growthFor(settings, values.length, 5);
  const table = binTable(columns, values, settings.bins);
  const { rows, targets } = table;
  const uniform = seededUniform(seed);
  const grower = new Grower(rows, targets, growth, uniform);
  const adder = new TreeAdder(rows);
  const predictions = new Float64Array(rows.count);
  // For each row, the trees that never saw it.
  const errorSums = new Float64Array(rows.count);
  const votes = new Int32Array(rows.count);

  const trees: GrownTree[] = [];
  while (trees.length < settings.trees) {
    await pause();
    const sample = sampleRows(rows.count, settings.rowShare, uniform);
    const tree = grower.grow(sample, grower.measure(sample), 1 / settings.trees);
    trees.push(tree);
    adder.add(tree, predictions.fill(0));
    for (let row = 0; row < rows.count; row++) {
      const isOutOfBag = (~sample.bits[row >> 5] >>> row) & 1;
      errorSums[row] += isOutOfBag * (settings.trees * predictions[row] - targets[row]);
      votes[row] += isOutOfBag;
    }
    onProgress?.({ stage: 'fitting', done: trees.length, total: settings.trees });
  }
  const errors = errorSums.map((sum, row) => sum / votes[row]).filter((_, row) => votes[row] > 0);
  const rmse = rootMeanSquare(errors);
  return trainedOf(training, table, trees, {
    converged: true,
    chosen: { minLeafRows: growth.minLeafRows },
    ...(errors.length > 0 && { outOfBag: { rmse, rows: errors.length } }),
  });
}
