import { serverProgram } from '../../cluster/local.js';
import type { ClusterFigures } from '../../cluster/measure.js';
import { duration, times } from '../../format.js';
import { table } from '../../tables.js';
import { target, type Entry, type Section } from '../section.js';

const entry: Entry<ClusterFigures> = {
  name: 'cluster-workers',
  needs: { what: 'valkey-server or redis-server on the PATH', isMet: () => serverProgram() !== undefined },
  measure: async () => (await import('../../cluster/measure.js')).measureCluster(),
};

export const cluster: Section = {
  name: 'cluster',
  title: 'On a cluster',
  entries: [entry],
  targets: [
    target({
      claim: 'Two one-thread workers against one',
      of: [entry],
      figure: ({ runs }) =>
        Object.fromEntries(runs.map((run) => [run.device, run.oneWorker / run.twoWorkers])),
      atLeast: 1.8,
      show: times,
    }),
  ],
  body(read) {
    const { runs = [], task } = read(entry) ?? {};
    return [
      `A Heston call of 252 steps, on workers of one thread each. The coordinator and the server share the machine with them, over
loopback. A short run compiles first. Each time is the best of three, and all runs give the same bits.`,
      table(
        ['Device', 'Paths', 'One worker', 'Two workers', 'Speed-up', 'Two threads, no cluster'],
        runs.map(({ device, paths, oneWorker, twoWorkers, twoThreads }) => [
          device,
          paths.toLocaleString('en'),
          ...[oneWorker, twoWorkers].map(duration),
          times(oneWorker / twoWorkers),
          duration(twoThreads),
        ]),
      ),
      task
        ? `A task that computes nothing takes ${duration(task.roundTrip)} there and back. It costs the coordinator ${duration(task.coordinator)} of
processor time, and the server ${duration(task.server)}. [Clusters](cluster.md#scaling) estimates larger clusters from such figures.`
        : '',
    ];
  },
};
