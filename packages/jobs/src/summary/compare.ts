import type { CompareResult } from '../compare.js';
import { count, counted, duration, significant, toError } from './format.js';
import { describeProduct } from './product.js';
import { grid, notesSection, type Section } from './section.js';

export function describeComparison({
  learners,
  trainingPaths,
  paths,
  seeds,
  runtime,
  job,
}: CompareResult): Section[] {
  const rows = learners.flatMap(({ learner, price, standardError = 0, lower, upper, seconds = 0 }) => {
    if (price === undefined) return [];
    const shown = (value?: number): string => (value === undefined ? '' : toError(value, standardError));
    const gap = lower === undefined || upper === undefined ? '' : significant(upper - lower, 2);
    return [
      [
        learner,
        shown(price),
        significant(standardError, 2),
        shown(lower),
        shown(upper),
        gap,
        duration(seconds),
      ],
    ];
  });
  const header = ['Learner', 'Price', 'Standard error', 'Lower', 'Upper', 'Gap', 'Time'];
  return [
    {
      title: describeProduct(job.product),
      facts: [
        ['Training paths', count(trainingPaths), 'the same for all learners'],
        ['Pricing paths', count(paths), 'fresh, and the same for all'],
        ['Seeds', counted(seeds.length, 'seed'), `from ${seeds[0]}`],
        ['Device', runtime.device],
      ],
    },
    grid({ title: 'Learners, the best policy first', header, textColumns: [0], rows }),
    ...notesSection(
      learners.flatMap(({ learner, reason }) => (reason ? [`${learner} is left out: ${reason}`] : [])),
    ),
  ];
}
