// Results as Markdown tables, which read well in a terminal too.
import { markdownTable } from 'markdown-table';
import { cases } from './cases/index.js';
import { digits, duration, megabytes, small, spellSizes, times } from './format.js';
import type { Measurement } from './measure.js';
import type { PeerResult } from './peers.js';

/** One case: Kolmo under one or more settings, and its peers in the same run. */
export interface Comparison<More = object> {
  readonly own: readonly (Measurement & More)[];
  readonly peers: readonly PeerResult[];
}

/** Nothing if there are no rows. */
export const table = (header: readonly string[], rows: readonly (readonly string[])[]): string =>
  rows.length > 0 ? markdownTable([header, ...rows]) : '';

function answer({ value, error, standardError }: Measurement | PeerResult): string {
  if (error !== undefined) return `error ${small(error)}`;
  const spread = standardError === undefined ? '' : ` ± ${digits(standardError, 2)}`;
  return (
    [value]
      .flat()
      .map((each) => digits(each, 6))
      .join(', ') + spread
  );
}

const figures = (result: Measurement | PeerResult): string[] => [
  String(result.threads),
  duration(result.seconds),
  result.compileSeconds > 0 ? duration(result.compileSeconds) : '',
  answer(result),
];

function peerName({ peer, version, scaledBy }: PeerResult): string {
  return `${peer} (${version}${scaledBy && scaledBy > 1 ? `, from 1/${scaledBy} of the paths` : ''})`;
}

export function comparisonTable(comparisons: readonly Comparison[]): string {
  const compared = comparisons.flatMap(({ own, peers }) => (peers.length > 0 ? own : []));
  const devices = [...new Set(compared.map(({ device }) => device))];
  const rows = comparisons.flatMap(({ own, peers }) => [
    ...own.map((result) => [result.case, `Kolmo ${result.device}`, ...figures(result)]),
    ...peers.map((peer) => [
      own[0].case,
      peerName(peer),
      ...figures(peer),
      ...devices.map((name) => {
        const result = own.find(({ device }) => device === name);
        return result ? times(peer.seconds / result.seconds) : '';
      }),
    ]),
  ]);
  const header = ['Case', 'Program', 'Threads', 'Time', 'Compiling', 'Answer'];
  return table([...header, ...devices.map((device) => `Speed-up of ${device}`)], rows);
}

/** Each variation beside the unchanged run that precedes it. */
export function scalingTable(series: readonly Comparison[]): string {
  const rows = series.flatMap(({ own: [usual, ...varied] }) =>
    varied.map((result) => [
      result.case,
      result.device,
      spellSizes(result),
      String(result.threads),
      duration(result.seconds),
      times(result.seconds / usual.seconds),
      megabytes(result.peakBytes),
      times(result.peakBytes / usual.peakBytes),
    ]),
  );
  const against = 'Against the usual run';
  return table(['Case', 'Device', 'Size', 'Threads', 'Time', against, 'Peak memory', against], rows);
}

export const caseTable = (): string =>
  table(
    ['Case', 'Problem', 'Size', 'Peers'],
    Object.entries(cases).map(([name, { summary, sizes, peerCase }]) => [
      name,
      summary,
      spellSizes(sizes),
      peerCase ? 'yes' : '',
    ]),
  );
