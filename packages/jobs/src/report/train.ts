import type { Search } from '@kolmo/surrogates';
import { count, significant } from '../summary/format.js';
import { thinned } from '../summary/picks.js';
import type { Facts } from '../summary/section.js';
import { describeTraining, measureOf } from '../summary/train.js';
import type { TrainResult } from '../train/result.js';
import { chart, COLOURS, quantity, WIDTH } from './chart.js';
import type { Markup } from './html.js';
import { baseName, figure, page, sections, tiles } from './page.js';

const MOST_ROWS = 1000;
const MOST_INPUTS = 11;
/** A logarithmic axis has no place for an exact fit. */
const LEAST_ERROR = 1e-16;

function headline({ learner, validation, search, split }: TrainResult): Facts['facts'] {
  const where = `on ${count(split.heldOut)} held-out points`;
  const target = search?.met !== undefined && significant(search.targetError!, 3);
  return [
    ['Learner', learner, `trained on ${count(split.training)} points`],
    ...(validation
      ? ([
          ['RMSE', significant(validation.rmse, 3), where],
          ['Largest error', significant(validation.maxError, 3), where],
        ] as const)
      : []),
    ...(target
      ? [['Target', search.met ? 'Met' : 'Not met', `${measureOf(search)} of ${target}`] as const]
      : []),
  ];
}

async function leaderboardFigure(search: Search): Promise<Markup> {
  const values = search.leaderboard.map((standing, place) => ({
    name: [standing.learner, standing.variant ?? []].flat().join(', '),
    error: Math.max(standing[search.metric], LEAST_ERROR),
    isWinner: place === 0,
  }));
  const drawing = await chart({
    width: WIDTH.full - 340,
    height: 24 * values.length,
    data: { values },
    mark: { type: 'circle', size: 90, opacity: 1 },
    encoding: {
      x: quantity('error', measureOf(search), {
        scale: { type: 'log', padding: 12 },
        axis: { format: '~g' },
      }),
      y: { field: 'name', type: 'nominal', sort: null, title: null, axis: { labelLimit: 0, grid: true } },
      color: { condition: { test: 'datum.isWinner', value: COLOURS.orange }, value: COLOURS.blue },
    },
  });
  const caption =
    'Each learner at its best, on the points that made the choice. One that fell behind stopped early, on fewer points.';
  return figure('The learners that were tried', caption, drawing);
}

export async function trainingReport(result: TrainResult, sourceName: string): Promise<string> {
  const { surrogate, search } = result;
  const parts = [tiles(headline(result)), ...sections(...describeTraining(result))];
  if (search) parts.push(await leaderboardFigure(search));
  const heldOut = await result.heldOut();
  if (heldOut) {
    const { inputs, values } = heldOut;
    const target = 'outputs' in surrogate ? surrogate.validation!.worstOutput : result.target;
    const batch = surrogate.predictBatch(inputs).values;
    const predicted = batch instanceof Float64Array ? batch : batch[target];
    const rows = thinned([...values.keys()], MOST_ROWS);
    const errors = rows.map((row) => predicted[row] - values[row]);
    const drawing = await chart({
      columns: 3,
      concat: [[target, values] as const, ...Object.entries(inputs).slice(0, MOST_INPUTS)].map(
        ([name, column]) => ({
          width: WIDTH.full / 3 - 10,
          height: 220,
          data: { values: rows.map((row, k) => ({ against: column[row], error: errors[k] })) },
          mark: { type: 'circle', color: COLOURS.blue },
          encoding: {
            x: quantity('against', name, { scale: { zero: false } }),
            y: quantity('error', 'Prediction minus label', { scale: {} }),
          },
        }),
      ),
    });
    const caption = `${count(rows.length)} points that the fit did not see. A pattern is something the learner missed.`;
    parts.push(figure('Errors against the target and the inputs', caption, drawing));
  }
  return page('A learned surrogate', `From ${baseName(sourceName)}`, parts);
}
