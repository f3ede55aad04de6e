import { valuesByRow, type Evaluator, type ModelKind } from '../model.js';
import { TreeAdder } from './add-tree.js';
import { binRows, type BinnedRows } from './bins.js';
import { ensembleOf, treeAt, type Ensemble, type Tree } from './ensemble.js';

/** Fewer rows do not repay the tables that `TreeAdder` makes for each tree. */
const FEWEST_TOGETHER = 200;

// Neither kind has a gradient: it would be zero almost everywhere, whatever the function learned.
export const boostingModel: ModelKind = {
  name: 'boosting',
  evaluator: (model) => sumOf(ensembleOf(model)),
};

export const forestModel: ModelKind = {
  name: 'forest',
  evaluator(model) {
    const ensemble = ensembleOf(model);
    if (ensemble.starts.length < 3) return sumOf(ensemble);
    return { ...sumOf(ensemble), standardDeviation: (x) => spread(ensemble, x) };
  },
};

/** `addFirst` adds some of the first trees by a faster way, and says how many. */
export function sumOf(
  ensemble: Ensemble,
  addFirst?: (rows: BinnedRows, trees: readonly Tree[], totals: Float64Array) => number,
): Evaluator {
  const { offset, edges } = ensemble;
  const trees = ensemble.starts.length - 1;
  const value = (x: Float64Array): number => {
    let total = offset;
    for (let tree = 0; tree < trees; tree++) total += leafValue(ensemble, tree, x);
    return total;
  };
  return {
    value,
    values(columns, out) {
      if (out.length < FEWEST_TOGETHER) return valuesByRow({ value }, columns, out);
      const all = Array.from({ length: trees }, (_, tree) => treeAt(ensemble, tree));
      const rows = binRows(columns, edges);
      out.fill(offset);
      new TreeAdder(rows).addAll(all.slice(addFirst?.(rows, all, out)), out);
    },
  };
}

function leafValue(
  { edges, starts, tests, children, values }: Ensemble,
  tree: number,
  x: Float64Array,
): number {
  const root = starts[tree];
  let node = root;
  for (let left; (left = children[node]) !== 0;) {
    const test = tests[node];
    node = root + left + +(x[test >> 8] > edges[test]);
  }
  return values[node];
}

/** The standard deviation of the trees' own predictions, by Welford's update. A leaf holds its share of the mean. */
function spread(ensemble: Ensemble, x: Float64Array): number {
  const trees = ensemble.starts.length - 1;
  let mean = 0;
  let squares = 0;
  for (let tree = 0; tree < trees; tree++) {
    const deviation = trees * leafValue(ensemble, tree, x) - mean;
    mean += deviation / (tree + 1);
    squares += (deviation * deviation * tree) / (tree + 1);
  }
  return Math.sqrt(squares / (trees - 1));
}
