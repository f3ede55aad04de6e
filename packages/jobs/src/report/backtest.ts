import type { BacktestResult } from '../backtest/backtest.js';
import { describeBacktest } from '../summary/backtest.js';
import { thinned } from '../summary/picks.js';
import { chart, COLOURS, quantity, WIDTH } from './chart.js';
import { baseName, figure, page, sections } from './page.js';

const MOST_POINTS = 1500;
const DATE = { field: 'date', type: 'temporal', title: null, scale: { type: 'utc' } } as const;

const coloured = (domain: string[]): object => ({
  field: 'kind',
  title: null,
  scale: { domain, range: [COLOURS.grey, COLOURS.blue] },
  legend: { orient: 'top' },
});

export async function backtestReport(result: BacktestResult, jobName: string): Promise<string> {
  const { dates, equity, grossEquity, folds } = result;
  let peak = 0;
  const sessions = thinned(
    dates.map((date, t) => ({ date, t, fall: equity[t] / (peak = Math.max(peak, equity[t])) - 1 })),
    MOST_POINTS,
  );
  const width = WIDTH.full - 60;
  const growth = await chart({
    width,
    height: 260,
    data: {
      values: sessions.flatMap(({ date, t }) => [
        { date, kind: 'Before costs', value: grossEquity[t] },
        { date, kind: 'After costs', value: equity[t] },
      ]),
    },
    mark: 'line',
    encoding: { x: DATE, y: quantity('value', 'Equity'), color: coloured(['Before costs', 'After costs']) },
  });
  const falls = await chart({
    width,
    height: 120,
    data: { values: sessions },
    mark: { type: 'area', color: COLOURS.red, opacity: 0.5 },
    encoding: { x: DATE, y: quantity('fall', 'Below the peak', { axis: { format: '%' } }) },
  });
  const bars = await chart({
    width,
    height: 180,
    data: {
      values: folds.flatMap(({ test: [start], trainingInformation, testInformation }) => [
        { start, kind: 'Training', value: trainingInformation },
        { start, kind: 'Test', value: testInformation },
      ]),
    },
    mark: 'bar',
    encoding: {
      x: {
        field: 'start',
        type: 'ordinal',
        title: 'First tested day',
        axis: { labelAngle: 0, labelOverlap: true },
      },
      xOffset: { field: 'kind', sort: null },
      y: quantity('value', 'Information coefficient', { scale: { zero: true } }),
      color: coloured(['Training', 'Test']),
    },
  });
  const [answer, trading, ...rest] = describeBacktest(result);
  return page('Backtest', `From ${baseName(jobName)}`, [
    sections(answer, trading),
    figure('Equity', 'Out of sample throughout.', growth),
    figure('Drawdown', 'After costs.', falls),
    figure(
      'Each fold',
      'Training picks its best setting and sign, so its bars flatter. Only the tests count.',
      bars,
    ),
    sections(...rest),
  ]);
}
