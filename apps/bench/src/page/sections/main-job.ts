import type { Learned } from '../../cases/learn.js';
import { digits, duration, megabytes, percent, times } from '../../format.js';
import { table } from '../../tables.js';
import { MARKET_DATA } from '../machine.js';
import type { Section } from '../section.js';
import { held } from '../targets.js';
import { timed } from '../timed.js';

const learn = timed<Learned>('learn', { needs: MARKET_DATA });
const points = (volatility: number): string => `${digits(100 * volatility)} points`;

export const mainJob: Section = {
  name: 'main-job',
  title: 'The main job',
  entries: [learn],
  targets: [
    held('`learn`: from a real chain to a report', learn, (run) => run.seconds, duration, { atMost: 30 }),
    held("`learn`: Heston's volatility RMSE", learn, (run) => run.rmseVol, points, { atMost: 0.034 }),
    held('`learn`: largest held-out error, of spot', learn, (run) => run.error!, percent, { atMost: 5e-4 }),
    held('`learn`: speed-up over simulation', learn, (run) => run.speedup, times, { atLeast: 1e4 }),
  ],
  body: (read) => [
    `What \`kolmo learn CHAIN --report out.html\` does, on CBOE's SPX download for 10 June 2022. [The command's page](command-line.md) defines the
speed-up. It depends on the chain, and on some it misses the target.`,
    table(
      [
        'Device',
        'Whole job',
        'Quotes',
        'Fit',
        'Largest held-out error',
        'One prediction',
        'Speed-up',
        'Peak memory',
      ],
      (read(learn)?.own ?? []).map((run) => [
        run.device,
        duration(run.seconds),
        digits(run.quotesUsed, 6),
        points(run.rmseVol),
        `${percent(run.error!)} of spot`,
        duration(run.predictionSeconds),
        times(run.speedup),
        megabytes(run.peakBytes),
      ]),
    ),
  ],
};
