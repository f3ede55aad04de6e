import { groupBy } from '@kolmo/market/chain';
import type { TestBedResult, TestBedRow } from '../testbed/run.js';
import type { Listed } from '../testbed/selection.js';
import { count, duration, significant } from './format.js';
import { grid, type Section } from './section.js';

const groupsOf = <Row extends { readonly group: string }>(rows: readonly Row[]): [string, Row[]][] => [
  ...groupBy(rows, ({ group }) => group),
];

const shown = (value: number | undefined, digits: number): string =>
  value === undefined ? '' : significant(value, digits);

const cells = (row: TestBedRow): string[] => [
  row.problem,
  row.learner,
  shown(row.reference, 6),
  shown(row.estimate, 6),
  shown(row.standardError, 2),
  shown(row.error, 2),
  shown(row.testError, 2),
  shown(row.largestError, 2),
  row.seconds === undefined ? '' : duration(row.seconds),
  row.reason ?? '',
];

// oxfmt-ignore
const HEADER = [
  'Problem', 'Learner', 'Reference', 'Estimate', 'Standard error', 'Error', 'Test error', 'Largest', 'Time', 'Why not',
];

export function describeTestBed({ rows, runs, seeds }: TestBedResult): Section[] {
  const repeats = seeds.length > 1 ? `means over seeds ${seeds[0]} to ${seeds.at(-1)}` : `seed ${seeds[0]}`;
  return groupsOf(rows).map(([name, own]) => {
    const { trainingSize, testSize } = runs.find(({ group }) => group === name)!;
    const title = `${name}: ${count(trainingSize)} to train on, ${count(testSize)} to test on, ${repeats}`;
    return grid({ title, header: HEADER, textColumns: [0, 1, 9], rows: own.map(cells) });
  });
}

export const describeProblems = (problems: readonly Listed[]): Section[] =>
  groupsOf(problems).map(([title, own]) =>
    grid({
      title,
      header: ['Problem', 'Core', 'What it is', 'Source'],
      textColumns: [0, 1, 2, 3],
      rows: own.map(({ problem, isCore, summary, source }) => [
        problem,
        isCore ? 'yes' : '',
        summary,
        source,
      ]),
    }),
  );
