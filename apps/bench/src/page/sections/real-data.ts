import { digits, duration, percent } from '../../format.js';
import { type Comparison, table } from '../../tables.js';
import { MARKET_DATA, TEXT_DATA } from '../machine.js';
import { readAll, type Section } from '../section.js';
import { held } from '../targets.js';
import { solved } from '../timed.js';

interface Surface {
  readonly insideSpread: number;
  readonly repricingError: number;
  readonly withheldError: number;
}

const [split, cboe] = [solved<Surface>('surface-spx', MARKET_DATA), solved('surface-cboe', MARKET_DATA)];
const ACCURACIES = {
  'text-tweet-sentiment': 0.855,
  'text-tweet-topics': 0.85,
  'text-sentfin': 0.84,
  'text-phrasebank': 0.8,
};
const texts = Object.entries(ACCURACIES).map(([name, atLeast]) => ({
  entry: solved(name, TEXT_DATA),
  atLeast,
}));
const entries = [split, cboe, ...texts.map(({ entry }) => entry)];

export const realData: Section = {
  name: 'real-data',
  title: 'Surfaces and text on real data',
  entries,
  targets: [
    held('`surface-spx`: price RMSE on test quotes', split, (run) => run.error!, digits, { atMost: 0.1 }),
    held('`surface-spx`: prices inside the spread', split, (run) => run.insideSpread, percent, {
      atLeast: 0.99,
    }),
    held(
      '`surface-spx`: RMSE of simulating its local volatility',
      split,
      (run) => run.repricingError,
      digits,
      { atMost: 0.5 },
    ),
    held('`surface-spx`: price RMSE on withheld expiries', split, (run) => run.withheldError, digits, {
      atMost: 0.4,
    }),
    held('`surface-cboe`: fitting 9,835 rows', cboe, (run) => run.seconds, duration, {
      atMost: 1,
      cause:
        'The fit is plain JavaScript, and most of its time goes to short loops that the engine does not vectorise.',
    }),
    ...texts.map(({ entry, atLeast }) =>
      held(`\`${entry.name}\`: accuracy`, entry, (run) => run.value as number, percent, { atLeast }),
    ),
  ],
  body: (read) => [
    'The time of a fit or of training. The pages on [surfaces](surfaces.md) and [text](text.md) describe the data and its splits.',
    table(
      ['Case', 'Device', 'Time'],
      readAll<Comparison>(read, entries).map(({ own: [run] }) => [
        run.case,
        run.device,
        duration(run.seconds),
      ]),
    ),
  ],
};
