import type { RiskJobResult, TableMeasures } from '../risk/risk.js';
import { count } from '../summary/format.js';
import { contributionGrid, measuresOf, riskOverview, worstGrid } from '../summary/risk.js';
import { barChart, chart, COLOURS, quantity, WIDTH } from './chart.js';
import type { Content } from './html.js';
import { baseName, figure, page, sections } from './page.js';

const MOST_ROWS = 200;
const MOST_BARS = 20;
const BINS = 60;

async function lossFigure({
  sampledLosses,
  valueAtRisk,
  expectedShortfall,
}: TableMeasures): Promise<Content> {
  const marks = [
    { loss: valueAtRisk, figure: 'Value at risk' },
    { loss: expectedShortfall, figure: 'Expected shortfall' },
  ];
  const drawing = await chart({
    width: WIDTH.full,
    height: 260,
    layer: [
      {
        data: { values: Array.from(sampledLosses, (loss) => ({ loss })) },
        mark: { type: 'bar', color: COLOURS.blue, binSpacing: 0.5 },
        encoding: {
          x: quantity('loss', 'Loss', { bin: { maxbins: BINS }, axis: { format: '~s', tickCount: 10 } }),
          y: { aggregate: 'count', title: 'Scenarios' },
        },
      },
      {
        data: { values: marks },
        mark: { type: 'rule', strokeWidth: 2 },
        encoding: {
          x: quantity('loss', 'Loss'),
          color: {
            field: 'figure',
            title: null,
            sort: null,
            scale: { range: [COLOURS.orange, COLOURS.red] },
            legend: { orient: 'top' },
          },
        },
      },
    ],
  });
  return figure(
    'Losses',
    `In ${count(sampledLosses.length)} evenly spaced scenarios. A gain is a negative loss.`,
    drawing,
  );
}

async function shareFigure({ contributions }: TableMeasures): Promise<Content> {
  const isByTrade = new Set(contributions.map(({ underlying }) => underlying)).size < 2;
  const sums = new Map<string, number>();
  for (const { id, underlying, expectedShortfall } of contributions) {
    const name = isByTrade ? id : underlying || 'None';
    sums.set(name, (sums.get(name) ?? 0) + expectedShortfall);
  }
  const values = [...sums]
    .map(([name, amount]) => ({ name, amount }))
    .sort((a, b) => Math.abs(b.amount) - Math.abs(a.amount))
    .slice(0, MOST_BARS);
  const drawing = await barChart(values, 'Contribution to expected shortfall', WIDTH.full - 60, {
    axis: { tickCount: 8 },
  });
  const title = `Expected shortfall by ${isByTrade ? 'trade' : 'underlying'}`;
  return figure(title, 'The mean loss of each in the tail. A hedge has a negative one.', drawing);
}

export async function riskReport(result: RiskJobResult, jobName: string): Promise<string> {
  const { main, notes, warnings } = riskOverview(result, MOST_ROWS);
  const measures = measuresOf(result);
  return page('Portfolio risk', `From ${baseName(jobName)}`, [
    sections(...warnings, ...main),
    measures
      ? [
          await lossFigure(measures),
          await shareFigure(measures),
          sections(worstGrid(measures, MOST_ROWS)),
          sections(contributionGrid(measures, MOST_ROWS)),
        ]
      : [],
    sections(...notes),
  ]);
}
