import { markdownTable } from 'markdown-table';
import { duration } from '../format.js';
import type { Timing } from './request.js';
import { ROUTE_NAMES, type RouteName, type Size } from './routes.js';

export type Cell = Timing | { readonly failure: string };

export interface SurveyRow {
  readonly feature: string;
  readonly size: Size;
  readonly input: string;
  /** How far apart the answers may be, as a share of the largest. */
  readonly tolerance: number;
  readonly cells: Partial<Record<RouteName, Cell>>;
}

const HEADINGS: Record<RouteName, string> = {
  'library-wasm': 'Library, wasm',
  'library-native': 'Library, native',
  'command-wasm': 'Command, wasm',
  'command-native': 'Command, native again',
  'command-auto': 'Command, auto',
  browser: 'Chromium',
};

const LEGEND = `Each cell is the seconds of a first call in a new process or page, with processor seconds in brackets. Loading and
compiling are included, except that "native again" finds the C code built. A feature with empty cells has no device to choose.`;

export const spellCell = (cell: Cell): string =>
  'failure' in cell
    ? `failed: ${cell.failure}`
    : `${duration(cell.seconds)}, CPU ${duration(cell.cpuSeconds)}, answer ${cell.answer}`;

const figures = (cell: Cell | undefined): string =>
  !cell ? '' : 'failure' in cell ? 'failed' : `${cell.seconds.toFixed(2)} (${cell.cpuSeconds.toFixed(2)})`;

function agreement({ cells, tolerance }: SurveyRow): string {
  const answers = Object.values(cells).flatMap((cell) => ('answer' in cell ? cell.answer : []));
  if (answers.length < 2) return '';
  const [least, most] = [Math.min(...answers), Math.max(...answers)];
  if (least === most) return 'equal';
  const gap = (most - least) / Math.max(most, -least);
  return `${gap <= tolerance ? 'within' : '**differ** by'} ${gap.toExponential(0)}`;
}

export function surveyTable(rows: readonly SurveyRow[]): string {
  const table = markdownTable([
    ['Feature', 'Input', ...ROUTE_NAMES.map((route) => HEADINGS[route]), 'Answers'],
    ...rows.map((row) => [
      row.feature,
      row.input,
      ...ROUTE_NAMES.map((route) => figures(row.cells[route])),
      agreement(row),
    ]),
  ]);
  const failures = rows.flatMap(({ feature, size, cells }) =>
    Object.entries(cells).flatMap(([route, cell]) =>
      'failure' in cell ? `- ${feature}, ${size}, ${route}: ${cell.failure.split('\n')[0]}` : [],
    ),
  );
  return [LEGEND, table, failures.join('\n')].join('\n\n').trimEnd();
}
