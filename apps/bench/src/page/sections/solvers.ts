import { digits, duration, megabytes, percent, small } from '../../format.js';
import type { Measurement } from '../../measure.js';
import { type Comparison, table } from '../../tables.js';
import { type Entry, readAll, type Section, type Target } from '../section.js';
import { held } from '../targets.js';
import { solved } from '../timed.js';

interface Figures {
  readonly reference: number | readonly number[];
  readonly lower: number;
  readonly upper: number;
  readonly controlError: number;
}
type Run = Measurement & Figures;
type Check = (entry: Entry<Comparison<Figures>>) => Target;

const check =
  (
    what: string,
    figure: (run: Run) => number,
    show: Target['show'],
    bound: Parameters<typeof held>[4],
  ): Check =>
  (entry) =>
    held(`\`${entry.name}\`: ${what}`, entry, figure, show, bound);

const precise = (value: number): string => digits(value, 5);
const time = (atMost: number): Check => check('time', (run) => run.seconds, duration, { atMost });
const error = (atMost: number): Check => check('error', (run) => run.error!, small, { atMost });
const bounds = (atLeast: number, atMost: number): Check[] => [
  check('lower bound', (run) => run.lower, precise, { atLeast }),
  check('upper bound', (run) => run.upper, precise, { atMost }),
];

function relativeError({ value, reference }: Run): number {
  const found = [value].flat();
  return Math.max(...[reference].flat().map((known, k) => Math.abs(found[k] / known - 1)));
}
const within = (atMost: number): Check => check('relative error', relativeError, percent, { atMost });
const control = check("control's error", (run) => run.controlError, percent, { atMost: 0.02 });

const CHECKS: Readonly<Record<string, readonly Check[]>> = {
  // The times are half of those published for a GPU.
  'maxcall-sym-d5-S100': [...bounds(26.13, 26.19), time(28)],
  'maxcall-sym-d100-S100': [...bounds(83.3, 83.8), time(122)],
  'swing-carmona-touzi': [within(0.003)],
  'storage-quantlib': [within(0.003)],
  'impulse-forest': [within(0.01)],
  'rawbfst-logistic-5': [error(2.5e-4), time(30)],
  'bergman-call-spread-1': [error(1e-3)],
  'hjb-lq-100-lambda-10': [within(0.002)],
  'default-risk-100': [within(0.002)],
  'different-rates-100': [within(0.002)],
  // The errors are half of those published.
  'kolmogorov-heat-100': [error(7e-4), time(30)],
  'kolmogorov-maxcall-100': [error(4.5e-4), time(30)],
  'kolmogorov-minput-100': [error(2.3e-4), time(30)],
  'dgm-american-put': [within(0.005)],
  'merton-crra': [within(0.005), control],
  'almgren-chriss': [within(0.005), control],
  'deep-hedge-heston': [check('price', (run) => run.value as number, precise, { atMost: 1.94 })],
};
const entries = Object.keys(CHECKS).map((name) => solved<Figures>(name));

export const solvers: Section = {
  name: 'solvers',
  title: 'Solvers without a peer',
  entries,
  targets: entries.flatMap((entry) => CHECKS[entry.name].map((make) => make(entry))),
  body: (read) => [
    `Published problems with default settings, on the device that \`auto\` picks. A Kolmogorov error is the mean relative one over the domain.
The pages on [stopping](stopping.md), [switching](switching.md), [BSDEs](bsde.md), [PDEs](pde.md), [control](control.md) and [hedging](hedging.md) have the
errors of the other problems, and [the test bed](test-bed.md) runs them with any learner.`,
    table(
      ['Case', 'Device', 'Time', 'Peak memory'],
      readAll(read, entries).map(({ own: [run] }) => [
        run.case,
        run.device,
        duration(run.seconds),
        megabytes(run.peakBytes),
      ]),
    ),
  ],
};
