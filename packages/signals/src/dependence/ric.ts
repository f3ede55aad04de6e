// The randomized information coefficient (Romano, Vinh, Verspoor and Bailey 2018): normalised mutual information,
// averaged over random grids.
import { seededUniform, shuffled } from '@kolmo/math/seeded';
import { sortingOrder, uniformRanks } from '../ranks.js';
import { countLogs, entropy } from './entropy.js';
import { type Feature, rowsOf, squaredDistance } from './variables.js';

export interface PartitionSettings {
  /** Random partitions of each variable. All pairs of them are crossed. Default 20. */
  readonly partitions?: number | undefined;
  /** The most cuts in a partition. Default floor(sqrt n) - 1. */
  readonly cuts?: number | undefined;
}

type Draw = (bound: number) => number;
/** Puts each row in one of `cuts + 1` bins. */
type Partitioner = (cuts: number) => Uint16Array;

function byCutOffs({ values }: Feature, draw: Draw): Partitioner {
  const order = sortingOrder(values);
  return (cuts) => {
    const cutOffs = Float64Array.from({ length: cuts }, () => values[draw(values.length)]).sort();
    const bins = new Uint16Array(values.length);
    for (let i = 0, bin = 0; i < order.length; i++) {
      while (bin < cuts && cutOffs[bin] <= values[order[i]]) bin++;
      bins[order[i]] = bin;
    }
    return bins;
  };
}

/** Categories have no order, so each partition deals them out afresh. */
function byDealing({ values, categories }: Feature, draw: Draw): Partitioner {
  return (cuts) => {
    const places = shuffled(categories, draw);
    return Uint16Array.from(values, (category) => places[category] % (cuts + 1));
  };
}

/** Each row joins the nearest of some random rows. Ranks make that free of units. */
function byNearest(features: readonly Feature[], draw: Draw): Partitioner {
  const ranked = features.map((each) =>
    each.categories ? each : { ...each, values: uniformRanks(each.values) },
  );
  const count = rowsOf(features);
  return (cuts) => {
    const centres = Array.from({ length: cuts + 1 }, () => draw(count));
    return new Uint16Array(count).map((_, row) => {
      let [nearest, least] = [0, Infinity];
      for (let k = 0; k <= cuts; k++) {
        const distance = squaredDistance(ranked, row, centres[k]);
        if (distance >= least) continue;
        nearest = k;
        least = distance;
      }
      return nearest;
    });
  };
}

export function randomizedInformation(
  x: readonly Feature[],
  y: readonly Feature[],
  { partitions = 20, cuts: mostCuts = Math.floor(Math.sqrt(rowsOf(x))) - 1 }: PartitionSettings,
  seed: number,
): number {
  const count = rowsOf(x);
  const logs = countLogs(count);
  const uniform = seededUniform(seed);
  const draw: Draw = (bound) => Math.floor(uniform() * bound);
  const [inX, inY] = [x, y].map((features) => {
    const [first] = features;
    const partition =
      features.length > 1
        ? byNearest(features, draw)
        : (first.categories ? byDealing : byCutOffs)(first, draw);
    return Array.from({ length: partitions }, () => {
      const cuts = 1 + draw(mostCuts);
      const [bins, sizes] = [partition(cuts), new Uint32Array(cuts + 1)];
      for (let i = 0; i < count; i++) sizes[bins[i]]++;
      return { bins, size: cuts + 1, entropy: entropy(sizes, logs) };
    });
  });
  const room = new Uint32Array((mostCuts + 1) ** 2);
  let total = 0;
  for (const across of inX) {
    for (const { bins, size, entropy: own } of inY) {
      const cells = room.subarray(0, across.size * size).fill(0);
      for (let i = 0; i < count; i++) cells[across.bins[i] * size + bins[i]]++;
      const information = across.entropy + own - entropy(cells, logs);
      if (information > 1e-12) total += information / Math.max(across.entropy, own);
    }
  }
  return total / partitions ** 2;
}
