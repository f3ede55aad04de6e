// The rank at a bond depends only on which inputs come before it, so the cheapest order is a shortest path through
// sets of inputs. A beam search follows the best few, measuring ranks on a rough train, which costs no labels.
import { singularValues } from '@kolmo/math';
import { ResidentTrain } from './resident.js';
import type { Link } from './train.js';
import { valuesOf } from './values.js';

/** About how many ranks to measure. */
const CUTS = 400;
/** Ranks up to this leave little to gain. */
const LOW_RANK = 3;
/** Another order must cost at most this share, since taking it means starting again. */
const CLEAR_GAIN = 0.95;

interface Path {
  readonly order: readonly number[];
  readonly rank: number;
  readonly cost: number;
}

/** `points` are columns in the domain's order. Singular values below `noise` do not count. */
export async function bestOrder(
  links: readonly Link[],
  points: readonly Float64Array[],
  noise: number,
  pause: () => Promise<void>,
): Promise<readonly number[]> {
  const given = links.map(({ input }) => input);
  const highest = Math.max(...links.map(({ core }) => core.right));
  const size = Math.min(2 * highest + 4, 40, points[0].length >> 1);
  if (highest <= LOW_RANK || given.length ** 2 > 2 * CUTS) return given;

  const train = new ResidentTrain(links);
  const keyOf = (inputs: readonly number[]): string => inputs.toSorted((a, b) => a - b).join();
  const ranks = new Map([[keyOf(given), 1]]);
  const measure = (before: readonly number[]): number => {
    const columns = points.map((column, input) => {
      const isRow = before.includes(input) === before.includes(0);
      return new Float64Array(size * size).map(
        (_, at) => column[isRow ? Math.floor(at / size) : size + (at % size)],
      );
    });
    const { values } = singularValues({ values: valuesOf(train, columns), rows: size, columns: size });
    return values.reduce((rank, value) => rank + 1 / (1 + ((size * noise) / (4 * value)) ** 2), 0);
  };
  const extended = ({ order, rank, cost }: Path, { input, core }: Link): Path => {
    const longer = [...order, input];
    const key = keyOf(longer);
    if (!ranks.has(key)) {
      const found = measure(longer);
      ranks.set(key, found).set(keyOf(given.filter((other) => !longer.includes(other))), found);
    }
    return { order: longer, rank: ranks.get(key)!, cost: cost + rank * core.count * ranks.get(key)! };
  };

  const start: Path = { order: [], rank: 1, cost: 0 };
  const width = Math.floor((2 * CUTS) / given.length ** 2);
  let paths = [start];
  while (paths[0].order.length < given.length) {
    const cheapest = new Map<string, Path>();
    for (const path of paths) {
      for (const link of links.filter(({ input }) => !path.order.includes(input))) {
        const next = extended(path, link);
        if (next.cost < (cheapest.get(keyOf(next.order))?.cost ?? Infinity))
          cheapest.set(keyOf(next.order), next);
        await pause();
      }
    }
    paths = [...cheapest.values()].sort((a, b) => a.cost - b.cost).slice(0, width);
  }
  return paths[0].cost < CLEAR_GAIN * links.reduce(extended, start).cost ? paths[0].order : given;
}
