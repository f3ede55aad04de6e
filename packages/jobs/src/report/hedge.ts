// What hedges earn and hold, and how hedge ratios did day by day.
import type { Backtest, Hedge, HedgeProblem, HedgeRatios } from '@kolmo/control/hedging';
import { significant } from '../summary/format.js';
import { describeHedge, describeRatios, nameOf } from '../summary/hedge.js';
import { thinned } from '../summary/picks.js';
import { chart, COLOURS, evenly, type Panel, quantity, WIDTH } from './chart.js';
import { type Markup } from './html.js';
import { outcomesChart, seriesColour } from './outcomes.js';
import { listing, baseName, figure, page, sections } from './page.js';

const TAIL_POINTS = 60;
const SHOWN_DATES = 4;
const MOST_POSITIONS = 4;

async function profitFigures(hedge: Hedge): Promise<Markup[]> {
  const all: [string, Backtest][] = [[nameOf(hedge), hedge], ...Object.entries(hedge.baselines)];
  const sorted = all.map(
    ([name, { profits }]) => [name, profits.map((x) => x + hedge.value).sort()] as const,
  );
  const paths = hedge.profits.length;
  const values = sorted.flatMap(([series, profits]) =>
    evenly([0, 1], TAIL_POINTS).map((power) => {
      const rank = Math.ceil((paths / 2) ** power);
      return { series, profit: profits[rank - 1], worse: rank / paths };
    }),
  );
  const title = "Profit, in today's money";
  const tails = await chart({
    width: WIDTH.full - 100,
    height: 240,
    data: { values },
    mark: 'line',
    encoding: {
      x: quantity('profit', title),
      y: quantity('worse', 'Chance of doing no better', { scale: { type: 'log' } }),
      color: seriesColour(all.map(([name]) => name)),
    },
  });
  const caption = `Each hedge on the same fresh paths, with the premium of ${significant(hedge.value, 4)} received.`;
  return [
    figure('Profit and loss', caption, await outcomesChart(title, Object.fromEntries(sorted))),
    figure('The tail', 'The worse half of the paths, down to the worst.', tails),
  ];
}

async function policyFigure({ trail, policy }: Hedge): Promise<Markup> {
  const { state, controls } = policy.view;
  const across = Math.max(state.labels.indexOf('S'), 0);
  const dates = thinned(trail.slice(trail.length > 1 ? 1 : 0), SHOWN_DATES);
  const names = dates.map(({ time }) => `t = ${significant(time, 3)}`);
  const positions = controls.labels
    .filter((label) => !label.startsWith('remember['))
    .slice(0, MOST_POSITIONS);
  const panels = positions.map((label, at): Panel => {
    const values = dates.flatMap((date, i) =>
      Array.from({ length: date.states.length / state.size }, (_, path) => ({
        series: names[i],
        state: date.states[path * state.size + across],
        position: date.controls[path * controls.size + at],
      })),
    );
    return {
      width: WIDTH.full,
      height: 220,
      data: { values },
      mark: { type: 'circle', size: 16 },
      encoding: {
        x: quantity('state', state.labels[across]),
        y: quantity('position', label),
        color: seriesColour(names),
      },
    };
  });
  const caption =
    'The positions on some paths and dates. They scatter where the policy reads more than this one state.';
  return figure('The policy', caption, await chart({ vconcat: panels }));
}

async function trainingFigure({ history }: Hedge): Promise<Markup> {
  const values = history.map((risk, i) => ({ share: (i + 1) / history.length, risk }));
  const encoding = { x: quantity('share', 'Share of the iterations'), y: quantity('risk', 'Risk') };
  const mark = { type: 'line', point: true, color: COLOURS.blue } as const;
  const drawn = await chart({ width: WIDTH.full, height: 160, data: { values }, mark, encoding });
  return figure('Training', 'The mean risk of the training batches.', drawn);
}

export async function hedgeReport(problem: HedgeProblem, hedge: Hedge, source: string): Promise<string> {
  return page('Deep hedge', `From ${baseName(source)}`, [
    sections(...describeHedge(problem, hedge)),
    await profitFigures(hedge),
    await policyFigure(hedge),
    hedge.history.length > 0 ? await trainingFigure(hedge) : [],
    listing('The problem', problem),
  ]);
}

export async function ratiosReport(found: HedgeRatios, source: string): Promise<string> {
  const values = Object.entries(found.ratios).flatMap(([name, { daily }]) =>
    daily.map((error, day) => ({ series: name, date: found.testDates[day], error: Math.sqrt(error) })),
  );
  const drawn = await chart({
    width: WIDTH.full,
    height: 260,
    data: { values },
    mark: { type: 'line', point: true },
    encoding: {
      x: { field: 'date', type: 'temporal', title: null, scale: { type: 'utc' } },
      y: quantity('error', 'Root mean square error'),
      color: seriesColour(Object.keys(found.ratios)),
    },
  });
  return page('Hedge ratios', `From ${baseName(source)}`, [
    sections(...describeRatios(found)),
    figure(
      'Day by day',
      'The one-day error of a hedged option on each test day, per 100 of the forward.',
      drawn,
    ),
  ]);
}
