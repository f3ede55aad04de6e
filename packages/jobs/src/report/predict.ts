import type { PredictionSummary } from '../predict.js';
import { count } from '../summary/format.js';
import { thinned } from '../summary/picks.js';
import { predictionGrid, predictionOverview } from '../summary/predict.js';
import { chart, COLOURS, quantity, WIDTH } from './chart.js';
import { baseName, figure, page, sections } from './page.js';

const MOST_ROWS = 1000;

export async function predictionReport(result: PredictionSummary, tableName: string): Promise<string> {
  const { tally } = result;
  const rows = thinned(tally.sample, MOST_ROWS);
  const drawing = await chart({
    columns: 3,
    concat: Object.keys(tally.first.inputs).map((name, k) => ({
      width: WIDTH.full / 3 - 10,
      height: 220,
      data: { values: rows.map(({ inputs, value }) => ({ input: inputs[k], value })) },
      mark: { type: 'circle', color: COLOURS.blue },
      encoding: {
        x: quantity('input', name, { scale: { zero: false } }),
        y: quantity('value', 'Value', { scale: {} }),
      },
    })),
  });
  return page('Predictions', `From ${baseName(tableName)}`, [
    sections(...predictionOverview(result)),
    figure(
      'Values against each input',
      `${count(rows.length)} of ${count(tally.rows - tally.failed)} priced rows.`,
      drawing,
    ),
    sections(predictionGrid(result, MOST_ROWS)),
  ]);
}
