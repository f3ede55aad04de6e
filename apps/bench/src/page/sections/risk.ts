import { type RiskFigures, SUBSET } from '../../cases/portfolio-risk.js';
import { digits, duration, megabytes, percent, small, times } from '../../format.js';
import { table } from '../../tables.js';
import type { Section } from '../section.js';
import { held } from '../targets.js';
import { timed } from '../timed.js';

const entry = timed<RiskFigures>('portfolio-risk');

export const risk: Section = {
  name: 'risk',
  title: 'Portfolio risk',
  entries: [entry],
  targets: [
    held('`portfolio-risk`: a million scenarios on 1,000 trades', entry, (run) => run.seconds, duration, {
      atMost: 600,
    }),
    held('`portfolio-risk`: peak memory', entry, (run) => run.peakBytes, megabytes, { atMost: 1e9 }),
    held('`portfolio-risk`: distance from a full revaluation', entry, (run) => run.error!, percent, {
      atMost: 0.005,
    }),
  ],
  body: (read) => [
    `[\`kolmo risk\`](risk.md) on a million scenarios and 1,000 trades, of which 80 are American, 40 are continuous barriers and 80 are simulated, with
compiling and training included. The subset is the first ${SUBSET.trades} trades in ${digits(SUBSET.scenarios)} scenarios, timed once compiled.
Its confidence is ${100 * SUBSET.confidence}%, so that the default settings reprice only a part of its tail, as they do in the whole job. Errors are the larger share of the two figures.`,
    table(
      [
        'Device',
        'Whole job',
        'Memory',
        'Pricer calls',
        'Stated error',
        'Subset',
        'In full',
        'Speed-up',
        'Repriced',
        'Error',
        'As stated',
        'Before repricing',
      ],
      (read(entry)?.own ?? []).map((run) => [
        run.device,
        duration(run.seconds),
        megabytes(run.peakBytes),
        digits(run.pricerCalls),
        small(run.statedError),
        duration(run.subsetSeconds),
        duration(run.fullSeconds),
        times(run.speedup),
        `${run.subsetRepriced} of ${Math.round(SUBSET.scenarios * (1 - SUBSET.confidence))}`,
        small(run.error!),
        small(run.subsetStatedError),
        small(run.errorBeforeRepricing),
      ]),
    ),
  ],
};
