import { times } from '../../format.js';
import { type Measurement, sizesFor } from '../../measure.js';
import { type Comparison, scalingTable } from '../../tables.js';
import { readAll, type Section, target } from '../section.js';
import { DEVICES, timed } from '../timed.js';

/** For each case and device: the usual run, then one thread, then ten times each size. */
const entries = ['heston-mc', 'basket-greeks', 'lsm-pricing'].flatMap((name) => {
  const larger = Object.entries(sizesFor(name, {})).map(([size, usual]) => ({ [size]: 10 * usual }));
  return DEVICES.map((device) =>
    timed(name, {
      name: `${name}-scaling-${device}`,
      runs: [{}, { threads: 1 }, ...larger].map((change) => ({ device, ...change })),
      peers: false,
    }),
  );
});

/** A figure of the runs from `from` to `to` of each series, over that of its usual run. */
const ratios = (
  all: readonly Comparison[],
  figure: 'seconds' | 'peakBytes',
  from: number,
  to?: number,
): number[] =>
  all.flatMap(({ own }) => own.slice(from, to).map((run: Measurement) => run[figure] / own[0][figure]));

export const scaling: Section = {
  name: 'scaling',
  title: 'Threads and size',
  entries,
  targets: [
    target({
      claim: 'All threads against one, at worst',
      of: entries,
      figure: (...all) => Math.min(...ratios(all, 'seconds', 1, 2)),
      atLeast: 1.8,
      show: times,
    }),
    target({
      claim: 'Time of ten times the paths or steps, at worst',
      of: entries,
      figure: (...all) => Math.max(...ratios(all, 'seconds', 2)),
      atMost: 11,
      show: times,
    }),
    target({
      claim: 'Peak memory of ten times the paths, at worst',
      of: entries,
      figure: (...all) => Math.max(...ratios(all, 'peakBytes', 2, 3)),
      atMost: 1.2,
      show: times,
      cause:
        'Nothing is kept for each path, but a longer run makes more garbage, and the JavaScript heap grows before it is collected.',
    }),
  ],
  body: (read) => [
    "The usual run has all cores and the case's own size. Peak memory is the whole process's.",
    scalingTable(readAll(read, entries)),
  ],
};
