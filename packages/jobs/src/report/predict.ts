import type { PredictResult } from '../predict.js';
import { count } from '../summary/format.js';
import { thinned } from '../summary/picks.js';
import { predictionGrid, predictionOverview } from '../summary/predict.js';
import { chart, COLOURS, quantity, WIDTH } from './chart.js';
import { baseName, figure, page, sections } from './page.js';

const MOST_ROWS = 1000;

export async function predictionReport(result: PredictResult, tableName: string): Promise<string> {
  const { values, inputs } = result;
  const priced = [...values.keys()].filter((row) => !Number.isNaN(values[row]));
  const rows = thinned(priced, MOST_ROWS);
  const drawing = await chart({
    columns: 3,
    concat: Object.entries(inputs).map(([name, column]) => ({
      width: WIDTH.full / 3 - 10,
      height: 220,
      data: { values: rows.map((row) => ({ input: column[row], value: values[row] })) },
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
      `${count(rows.length)} of ${count(priced.length)} priced rows.`,
      drawing,
    ),
    sections(predictionGrid(result, MOST_ROWS)),
  ]);
}
