// Results as Markdown tables, which read well in a terminal too.
import { markdownTable } from 'markdown-table';
import { SIZE_NAMES, type Sizes } from './case.js';
import { cases } from './cases/index.js';
import type { Measurement } from './measure.js';
import type { PeerResult } from './peers.js';

/** One case: Kolmo on one or more devices, and its peers in the same run. */
export interface Comparison {
  readonly own: readonly Measurement[];
  readonly peers: readonly PeerResult[];
}

const digits = (x: number, count: number): string => String(Number(x.toPrecision(count)));
const duration = (seconds: number): string =>
  seconds < 1 ? `${digits(1e3 * seconds, 3)} ms` : `${digits(seconds, 3)} s`;

const spellSizes = (sizes: Sizes): string =>
  SIZE_NAMES.flatMap((name) => (sizes[name] ? `${name} ${sizes[name].toLocaleString('en-US')}` : [])).join(
    ', ',
  );

function answer({ value, error, standardError }: Measurement | PeerResult): string {
  if (error !== undefined) return `error ${error.toExponential(1)}`;
  const spread = standardError === undefined ? '' : ` ± ${digits(standardError, 2)}`;
  return digits(value as number, 6) + spread;
}

const figures = (result: Measurement | PeerResult): string[] => [
  String(result.threads),
  duration(result.seconds),
  result.compileSeconds > 0 ? duration(result.compileSeconds) : '',
  answer(result),
];

function peerName({ peer, version, scaledBy }: PeerResult): string {
  return `${peer} (${version}${scaledBy ? `, from 1/${scaledBy} of the paths` : ''})`;
}

export function comparisonTable(comparisons: readonly Comparison[]): string {
  const compared = comparisons.reduce<Comparison['own']>(
    (most, { own, peers }) => (peers.length > 0 && own.length > most.length ? own : most),
    [],
  );
  const header = ['Case', 'Program', 'Threads', 'Time', 'Compiling', 'Answer'];
  const rows = comparisons.flatMap(({ own, peers }) => [
    ...own.map((result) => [result.case, `Kolmo ${result.device}`, ...figures(result)]),
    ...peers.map((peer) => [
      own[0].case,
      peerName(peer),
      ...figures(peer),
      ...own.map(({ seconds }) => `${digits(peer.seconds / seconds, 3)}×`),
    ]),
  ]);
  return markdownTable([[...header, ...compared.map(({ device }) => `Speed-up of ${device}`)], ...rows]);
}

/** Each variation beside the unchanged run that precedes it. */
export function scalingTable(series: readonly (readonly Measurement[])[]): string {
  const rows = series.flatMap(([usual, ...varied]) =>
    varied.map((result) => [
      result.case,
      result.device,
      spellSizes(result),
      String(result.threads),
      duration(result.seconds),
      `${digits(result.seconds / usual.seconds, 3)}×`,
      `${digits(result.peakBytes / 1e6, 3)} MB`,
      `${digits(result.peakBytes / usual.peakBytes, 3)}×`,
    ]),
  );
  const against = 'Against the usual run';
  return markdownTable([
    ['Case', 'Device', 'Size', 'Threads', 'Time', against, 'Peak memory', against],
    ...rows,
  ]);
}

export const caseTable = (): string =>
  markdownTable([
    ['Case', 'Problem', 'Size', 'Peers'],
    ...Object.entries(cases).map(([name, { summary, sizes, peerCase }]) => [
      name,
      summary,
      spellSizes(sizes),
      peerCase ? 'yes' : '',
    ]),
  ]);
