// The usual kinds of target.
import { times } from '../format.js';
import type { Measurement } from '../measure.js';
import type { Comparison } from '../tables.js';
import { type Entry, type Target, target } from './section.js';

/** A figure of each run by its device, or of the one run that there is. */
export const byDevice = <Run extends Measurement>(
  runs: readonly Run[],
  figure: (run: Run, index: number) => number,
): number | Record<string, number> =>
  runs.length > 1
    ? Object.fromEntries(runs.map((run, k) => [run.device, figure(run, k)]))
    : figure(runs[0], 0);

export const ON_WASM =
  "WebAssembly's vectors hold 128 bits, where the peer's code uses the processor's full width.";

interface Rivalry {
  /** The peers that count. By default all. */
  readonly peers?: readonly string[];
  /** By default each that ran. */
  readonly device?: string;
  readonly cause?: string;
}

/** A speed-up over the fastest of the peers. */
export const faster = (
  claim: string,
  entry: Entry<Comparison>,
  atLeast: number,
  { peers: names, device, cause }: Rivalry = {},
): Target =>
  target({
    claim,
    of: [entry],
    figure({ own, peers }) {
      const rivals = peers.filter(({ peer }) => names?.includes(peer) ?? true);
      const best = rivals.length > 0 ? Math.min(...rivals.map(({ seconds }) => seconds)) : NaN;
      const runs = own.filter((run) => run.device === (device ?? run.device));
      return byDevice(runs, ({ seconds }) => best / seconds);
    },
    atLeast,
    show: times,
    cause,
  });

/** A bound on one figure of each run. */
export const held = <More>(
  claim: string,
  entry: Entry<Comparison<More>>,
  figure: (run: Measurement & More) => number,
  show: Target['show'],
  bound: ({ atLeast: number } | { atMost: number }) & Pick<Target, 'cause'>,
): Target => target({ claim, of: [entry], figure: ({ own }) => byDevice(own, figure), show, ...bound });
